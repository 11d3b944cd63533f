// SPDX-License-Identifier: BSD-2-Clause
/*
 * Carries messages between the secure world and a content service, as
 * docs/protocol.md describes. Nothing here is trusted by either.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client.h"
#include "http.h"

#define BINARY "application/octet-stream"
#define CHUNK 0x10000
#define ITEM_CHARACTERS \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+-/"

_Static_assert(RUSHMORE_MAX_ITEM_ID < RM_ITEM_ID_SIZE, "a NUL follows it");

/* The secure world keeps one handshake for a process. */
static pthread_mutex_t handshake_lock = PTHREAD_MUTEX_INITIALIZER;

struct grant_request {
	uint8_t handshake[32]; /* the service's ephemeral key */
	struct rm_fetch_evidence evidence;
};

static enum rushmore_status wrong_size(const char *path)
{
	return rm_explain(RUSHMORE_E_NETWORK,
			  "the answer to %s is not a Rushmore service's", path);
}

/* With no body it is a GET. */
static enum rushmore_status ask(const char *url, const char *path,
				const void *body, size_t size, void *answer,
				size_t answer_size)
{
	const struct rm_http_request request = { url, path,
						 body ? BINARY : NULL, body,
						 size };
	struct rushmore_reply reply;
	enum rushmore_status status = rm_http_exchange(&request, &reply);

	if (status)
		return status;
	if (reply.size != answer_size)
		return wrong_size(path);
	memcpy(answer, reply.body, answer_size);
	return RUSHMORE_OK;
}

static enum rushmore_status attest(struct rushmore *rm, const char *url,
				   const char *item,
				   struct grant_request *request)
{
	struct rm_hello_args args = { 0 };
	struct rm_fetch_hello hello;
	struct rm_fetch_challenge challenge;
	enum rushmore_status status =
		ask(url, "/v1/certificate", NULL, 0, &args.certificate,
		    sizeof(args.certificate));

	memcpy(args.item, item, strlen(item));
	if (!status)
		status = rm_query(rm, RM_FETCH_HELLO, &args, sizeof(args),
				  &hello, sizeof(hello));
	if (!status)
		status = ask(url, "/v1/hello", &hello, sizeof(hello),
			     &challenge, sizeof(challenge));
	if (status)
		return status;
	memcpy(request->handshake, challenge.ephemeral,
	       sizeof(request->handshake));
	return rm_query(rm, RM_FETCH_ATTEST, &challenge, sizeof(challenge),
			&request->evidence, sizeof(request->evidence));
}

static enum rushmore_status accept_grant(struct rm_http *http,
					 struct rushmore_content *source)
{
	struct rm_accept_args args;
	uint8_t digest[RM_DIGEST_SIZE];
	enum rushmore_status status = rm_http_check(http);
	size_t got = 0;

	if (!status)
		status = rm_http_read(http, &args, sizeof(args), &got);
	if (!status && got != sizeof(args))
		status = wrong_size("/v1/grant");
	if (!status)
		status = rm_query(source->rm, RM_FETCH_ACCEPT, &args,
				  sizeof(args), digest, sizeof(digest));
	if (!status)
		rm_describe(source, &args.header, digest);
	return status;
}

/* On OK the key is open, and `http` is just past the content's header. */
static enum rushmore_status get_grant(struct rm_http *http, const char *url,
				      const char *item,
				      struct rushmore_content *source)
{
	struct grant_request body;
	const struct rm_http_request request = { url, "/v1/grant", BINARY,
						 &body, sizeof(body) };
	enum rushmore_status status = attest(source->rm, url, item, &body);

	if (!status)
		status = rm_http_open(http, &request);
	if (status)
		return status;
	status = accept_grant(http, source);
	if (status)
		rm_http_close(http);
	return status;
}

static const char *spool_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

static enum rushmore_status cannot_spool(void)
{
	return rm_explain(errno == ENOSPC ? RUSHMORE_E_TOO_LARGE :
					    RUSHMORE_E_FILE,
			  "cannot keep the item in %s: %s", spool_folder(),
			  strerror(errno));
}

static enum rushmore_status open_spool(struct rushmore_content *source)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/rushmore-XXXXXX", spool_folder());
	source->fd = mkostemp(path, O_CLOEXEC);
	if (source->fd < 0)
		return cannot_spool();
	unlink(path);
	return RUSHMORE_OK;
}

static enum rushmore_status spool(struct rushmore_content *source,
				  const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(source->fd, (const char *)bytes + done,
					size - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno != EINTR)
			return cannot_spool();
	}
	source->size += size;
	return RUSHMORE_OK;
}

/* The header, which the secure world has checked, says how much will come. */
static enum rushmore_status download(struct rm_http *http,
				     struct rushmore_content *source)
{
	uint64_t size = rm_file_size(&source->header);
	enum rushmore_status status;
	size_t got = 1;
	char *chunk;

	if (size > RUSHMORE_MAX_ITEM_SIZE)
		return rm_explain(RUSHMORE_E_TOO_LARGE,
				  "the item is over %u MiB",
				  RUSHMORE_MAX_ITEM_SIZE >> 20);
	chunk = malloc(CHUNK);
	status = chunk ? open_spool(source) : RUSHMORE_E_NO_MEMORY;
	if (!status)
		status = spool(source, &source->header, sizeof(source->header));
	while (!status && got && source->size < size) {
		status = rm_http_read(http, chunk, CHUNK, &got);
		if (!status)
			status = spool(source, chunk, got);
	}
	free(chunk);
	return status;
}

static enum rushmore_status fetch(struct rushmore_content *source,
				  const char *item,
				  struct rushmore_content **content)
{
	enum rushmore_status status;
	struct rm_http http;

	pthread_mutex_lock(&handshake_lock);
	status = get_grant(&http, source->url, item, source);
	pthread_mutex_unlock(&handshake_lock);
	if (status)
		return status;
	status = download(&http, source);
	rm_http_close(&http);
	if (!status)
		return rm_adopt(source, content);
	rm_drop_key(source);
	return status;
}

enum rushmore_status rushmore_fetch(struct rushmore *rm, const char *url,
				    const char *item,
				    struct rushmore_content **content)
{
	struct rushmore_content source = { .rm = rm, .fd = -1 };
	size_t length = strlen(item);
	enum rushmore_status status;
	int cause;

	*content = NULL;
	rm_clear_explanation();
	if (!length || length > RUSHMORE_MAX_ITEM_ID ||
	    strspn(item, ITEM_CHARACTERS) != length)
		return rm_explain(RUSHMORE_E_BAD_URL,
				  "an id is 1 to %d of A-Z a-z 0-9 . _ + - /",
				  RUSHMORE_MAX_ITEM_ID);
	rm_enter(rm);
	status = rm_start_player_locked(rm);
	rm_leave(rm);
	if (status)
		return status;
	source.url = strdup(url);
	status = source.url ? fetch(&source, item, content) :
			      RUSHMORE_E_NO_MEMORY;
	if (!status)
		return RUSHMORE_OK;
	cause = errno;
	if (source.fd >= 0)
		close(source.fd);
	free(source.url);
	errno = cause;
	return status;
}

double rushmore_seconds_left(const struct rushmore_content *content)
{
	return content->url ? (double)rm_ms_left(content) / 1000 : -1;
}

enum rushmore_status rushmore_send_receipt(struct rushmore_content *content)
{
	struct rushmore_reply reply;
	struct rm_receipt receipt;
	enum rushmore_status status;

	rm_clear_explanation();
	if (!content->url)
		return RUSHMORE_E_WRONG_KIND;
	status = rm_query(content->rm, RM_SIGN_RECEIPT, content->info.digest,
			  RM_DIGEST_SIZE, &receipt, sizeof(receipt));
	return status ? status :
			rushmore_post(content->url, "/v1/receipt", BINARY,
				      &receipt, sizeof(receipt), &reply);
}
