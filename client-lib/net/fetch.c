// SPDX-License-Identifier: BSD-2-Clause
/*
 * Carries messages between the secure world and a content service, as
 * docs/protocol.md describes. Nothing here is trusted by either.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include <abi/fetch.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <rushmore/admin.h>
#include <rushmore/study.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "../display/content.h"
#include "../display/player.h"
#include "explain.h"
#include "http.h"
#include "meant.h"
#include "remote.h"

#define BINARY "application/octet-stream"
#define HTTP_SYNC_FIRST 428
#define ITEM_CHARACTERS \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+-/"

_Static_assert(RUSHMORE_MESSAGE_SIZE == RM_MESSAGE_SIZE, "it is the same");
_Static_assert(RUSHMORE_MAX_ITEM_ID < RM_ITEM_ID_SIZE, "a NUL follows it");

/* The secure world keeps one handshake for a process. */
static pthread_mutex_t handshake_lock = PTHREAD_MUTEX_INITIALIZER;
/* The content that it brought, once it has. */
static uint8_t linked[RM_DIGEST_SIZE];

struct grant_request {
	uint8_t handshake[32]; /* the service's ephemeral key */
	struct rm_fetch_evidence evidence;
	uint8_t report[RUSHMORE_REPORT_SIZE]; /* whose nonce is that key */
};

/* The answer to it: the grant and the content's header, and then the rest. */
struct download {
	struct rushmore_content *source;
	struct rm_accept_args head;
	size_t head_size;
	bool has_key; /* until then, the fetch holds handshake_lock */
};

static enum rushmore_status wrong_size(const char *path)
{
	return rushmore__explain(RUSHMORE_E_NETWORK,
				 "the answer to %s is not a Rushmore service's",
				 path);
}

/* With no body it is a GET. */
static enum rushmore_status ask(const char *url, const char *path,
				const void *body, size_t size, void *answer,
				size_t answer_size)
{
	const struct rushmore__http_request request = {
		url, path, body ? BINARY : NULL, body, size, NULL
	};
	struct rushmore_reply reply;
	enum rushmore_status status = rushmore__http_exchange(&request, &reply);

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
	struct rushmore_report report;
	enum rushmore_status status =
		ask(url, "/v1/certificate", NULL, 0, &args.certificate,
		    sizeof(args.certificate));

	memcpy(args.item, item, strlen(item));
	if (!status)
		status = rushmore__query(rm, RM_FETCH_HELLO, &args,
					 sizeof(args), &hello, sizeof(hello));
	if (!status)
		status = ask(url, "/v1/hello", &hello, sizeof(hello),
			     &challenge, sizeof(challenge));
	if (!status)
		status = rushmore_get_report(challenge.ephemeral, &report);
	if (status)
		return status;
	memcpy(request->report, report.signed_bytes, sizeof(request->report));
	memcpy(request->handshake, challenge.ephemeral,
	       sizeof(request->handshake));
	return rushmore__query(rm, RM_FETCH_ATTEST, &challenge,
			       sizeof(challenge), &request->evidence,
			       sizeof(request->evidence));
}

static const char *spool_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

static enum rushmore_status cannot_spool(void)
{
	return rushmore__explain(errno == ENOSPC ? RUSHMORE_E_TOO_LARGE :
						   RUSHMORE_E_FILE,
				 "cannot keep the item in %s: %s",
				 spool_folder(), strerror(errno));
}

static enum rushmore_status open_spool(struct rushmore_content *source)
{
	unsigned long long size = rushmore__file_size(&source->header), room;
	char path[PATH_MAX];
	struct statvfs disk;

	if (size > RUSHMORE_MAX_ITEM_SIZE)
		return rushmore__explain(RUSHMORE_E_TOO_LARGE,
					 "the item is over %llu GiB",
					 RUSHMORE_MAX_ITEM_SIZE >> 30);
	snprintf(path, sizeof(path), "%s/rushmore-XXXXXX", spool_folder());
	source->fd = mkostemp(path, O_CLOEXEC);
	if (source->fd < 0 || unlink(path) || fstatvfs(source->fd, &disk))
		return cannot_spool();
	room = (unsigned long long)disk.f_bavail * disk.f_frsize;
	/* A ramfs states no size. */
	if (disk.f_blocks && size > room)
		return rushmore__explain(
			RUSHMORE_E_TOO_LARGE,
			"the item needs %llu MiB, and %s has %llu free; set TMPDIR",
			(size >> 20) + 1, spool_folder(), room >> 20);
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

static enum rushmore_status accept_grant(struct download *download)
{
	struct rushmore_content *source = download->source;
	uint8_t digest[RM_DIGEST_SIZE];
	enum rushmore_status status =
		rushmore__query(source->rm, RM_FETCH_ACCEPT, &download->head,
				sizeof(download->head), digest, sizeof(digest));

	if (status)
		return status;
	download->has_key = true;
	memcpy(linked, digest, sizeof(linked));
	pthread_mutex_unlock(&handshake_lock);
	rushmore__describe(source, &download->head.header, digest);
	if (source->info.is_study)
		return rushmore__leave_remote(source);
	status = open_spool(source);
	return status ? status :
			spool(source, &source->header, sizeof(source->header));
}

static enum rushmore_status receive(void *context, const void *bytes,
				    size_t size)
{
	struct download *download = context;
	struct rushmore_content *source = download->source;
	size_t wanted = sizeof(download->head) - download->head_size;
	size_t taken = size < wanted ? size : wanted;
	enum rushmore_status status;

	memcpy((char *)&download->head + download->head_size, bytes, taken);
	download->head_size += taken;
	if (taken < wanted)
		return RUSHMORE_OK;
	status = download->has_key ? RUSHMORE_OK : accept_grant(download);
	if (status || source->remote)
		return status;
	/* The header, which the secure world has checked, says how much comes. */
	if (size - taken > rushmore__file_size(&source->header) - source->size)
		return wrong_size("/v1/grant");
	return spool(source, (const char *)bytes + taken, size - taken);
}

static enum rushmore_status fetch(struct rushmore_content *source,
				  const char *path, const char *item,
				  struct rushmore_content **content,
				  int *http_status)
{
	struct download download = { .source = source };
	struct grant_request body;
	const struct rushmore__http_request request = {
		source->url, path, BINARY, &body, sizeof(body), http_status
	};
	enum rushmore_status status;

	pthread_mutex_lock(&handshake_lock);
	memset(linked, 0, sizeof(linked));
	status = attest(source->rm, source->url, item, &body);
	if (!status)
		status = rushmore__http_stream(&request, receive, &download);
	if (!download.has_key) {
		pthread_mutex_unlock(&handshake_lock);
		return status ? status : wrong_size("/v1/grant");
	}
	if (!status)
		return rushmore__adopt(source, content);
	rushmore__drop_key(source);
	return status;
}

/* The device may not have heard of a new key of the service's, or of a revocation. */
static enum rushmore_status sync_and_fetch(struct rushmore_content *source,
					   const char *path, const char *item,
					   struct rushmore_content **content)
{
	int http_status = 0;
	const enum rushmore_status status =
		fetch(source, path, item, content, &http_status);

	if (status != RUSHMORE_E_WRONG_SERVICE &&
	    status != RUSHMORE_E_KEY_EXPIRED && http_status != HTTP_SYNC_FIRST)
		return status;
	rushmore_sync_device(source->url, &(struct rushmore_offer){ 0 });
	rushmore__clear_explanation();
	rushmore__mean_writes(true);
	return fetch(source, path, item, content, NULL);
}

enum rushmore_status rushmore__fetch_by(struct rushmore *rm, const char *url,
					const char *path, const char *item,
					struct rushmore_content **content)
{
	struct rushmore_content source = { .rm = rm, .fd = -1 };
	size_t length = strlen(item);
	enum rushmore_status status;
	int cause;

	*content = NULL;
	rushmore__clear_explanation();
	if (!length || length > RUSHMORE_MAX_ITEM_ID ||
	    strspn(item, ITEM_CHARACTERS) != length)
		return rushmore__explain(
			RUSHMORE_E_BAD_URL,
			"an id is 1 to %d of A-Z a-z 0-9 . _ + - /",
			RUSHMORE_MAX_ITEM_ID);
	rushmore__enter(rm);
	status = rushmore__start_player_locked(rm);
	rushmore__leave(rm);
	if (status)
		return status;
	source.url = strdup(url);
	rushmore__mean_writes(true);
	status = source.url ? sync_and_fetch(&source, path, item, content) :
			      RUSHMORE_E_NO_MEMORY;
	rushmore__mean_writes(false);
	if (!status)
		return RUSHMORE_OK;
	cause = errno;
	if (source.fd >= 0)
		close(source.fd);
	free(source.remote);
	free(source.url);
	errno = cause;
	return status;
}

enum rushmore_status rushmore_fetch_part(struct rushmore *rm, const char *url,
					 const char *item,
					 enum rushmore_part part,
					 struct rushmore_content **content)
{
	static const char *const paths[] = {
		[RUSHMORE_FRAMES] = "/v1/grant",
		[RUSHMORE_STUDY] = "/v1/grant?part=study",
		[RUSHMORE_STUDY_IF_CAPTIONED] = "/v1/grant?part=captioned",
		[RUSHMORE_STUDY_IF_RESCALED] = "/v1/grant?part=rescaled",
	};

	*content = NULL;
	return (size_t)part < sizeof(paths) / sizeof(*paths) ?
		       rushmore__fetch_by(rm, url, paths[part], item, content) :
		       RUSHMORE_E_BAD_ARGUMENT;
}

enum rushmore_status rushmore_fetch(struct rushmore *rm, const char *url,
				    const char *item,
				    struct rushmore_content **content)
{
	return rushmore_fetch_part(rm, url, item, RUSHMORE_FRAMES, content);
}

static enum rushmore_status tell_locked(struct rushmore_content *content,
					const uint8_t *message, uint8_t *reply)
{
	const uint32_t address = (uint32_t)(uintptr_t)message;
	struct rm_fetch_message sealed;
	struct rm_fetch_reply answer;
	enum rushmore_status status;

	if (memcmp(linked, content->info.digest, sizeof(linked)) != 0)
		return RUSHMORE_E_NO_HANDSHAKE;
	status = rushmore__query(content->rm, RM_FETCH_TELL, &address,
				 sizeof(address), &sealed, sizeof(sealed));
	if (status)
		return status;
	rushmore__mean_writes(true);
	/* The service gives the same reply to the same message. */
	for (int tries = 0;
	     tries < 3 && (!tries || status == RUSHMORE_E_NETWORK); tries++)
		status = ask(content->url, "/v1/tell", &sealed, sizeof(sealed),
			     &answer, sizeof(answer));
	rushmore__mean_writes(false);
	return status ?:
			rushmore__query(content->rm, RM_FETCH_HEAR, &answer,
					sizeof(answer), reply, RM_MESSAGE_SIZE);
}

enum rushmore_status rushmore_tell(struct rushmore_content *content,
				   const void *message, size_t size,
				   uint8_t reply[RUSHMORE_MESSAGE_SIZE])
{
	/* So that it lies in one page. */
	_Alignas(128) uint8_t padded[RM_MESSAGE_SIZE] = { 0 };
	enum rushmore_status status;

	rushmore__clear_explanation();
	if (!content->url)
		return RUSHMORE_E_WRONG_KIND;
	if (size > sizeof(padded))
		return RUSHMORE_E_BAD_ARGUMENT;
	memcpy(padded, message, size);
	pthread_mutex_lock(&handshake_lock);
	status = tell_locked(content, padded, reply);
	pthread_mutex_unlock(&handshake_lock);
	explicit_bzero(padded, sizeof(padded));
	return status;
}

enum rushmore_status rushmore_await_prompt(const char *url, bool *is_waiting)
{
	struct rushmore_identity identity;
	enum rushmore_status status;
	uint8_t answer = 0;

	rushmore__clear_explanation();
	rushmore__mean_writes(true);
	status = rushmore_get_identity(&identity) ?:
			 ask(url, "/v1/prompts", identity.device_key,
			     sizeof(identity.device_key), &answer, 1);
	rushmore__mean_writes(false);
	*is_waiting = answer;
	return status;
}

double rushmore_seconds_left(const struct rushmore_content *content)
{
	return content->url || content->expires ?
		       (double)rushmore__ms_left(content) / 1000 :
		       -1;
}

enum rushmore_status rushmore_post(const char *url, const char *path,
				   const char *content_type, const void *body,
				   size_t size, struct rushmore_reply *reply)
{
	const struct rushmore__http_request request = {
		url,  path, content_type ? content_type : BINARY,
		body, size, NULL
	};

	rushmore__clear_explanation();
	return rushmore__http_exchange(&request, reply);
}
