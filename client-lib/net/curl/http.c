// SPDX-License-Identifier: BSD-2-Clause
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../http.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../explain.h"

#define SCHEME "http://"
#define CONNECT_SECONDS 20L
#define SILENCE_SECONDS 60L

struct transfer {
	CURL *curl;
	CURLU *url;
	struct curl_slist *headers;
	char error[CURL_ERROR_SIZE];

	/* `reply` takes a refusal, and with no sink a success too. */
	struct rushmore_reply *reply;
	rushmore__http_sink *sink;
	void *context;
	enum rushmore_status stopped_by;
	int stopped_errno;
};

static enum rushmore_status parse_url(CURLU *parsed, const char *text)
{
	CURLUcode code = curl_url_set(parsed, CURLUPART_URL, text,
				      CURLU_DISALLOW_USER | CURLU_PATH_AS_IS);

	return code ? rushmore__explain(RUSHMORE_E_BAD_URL, "%s: %s",
					curl_url_strerror(code), text) :
		      RUSHMORE_OK;
}

/* On its own, or the path that follows could stand in for a missing host. */
static enum rushmore_status check_base(CURLU *parsed, const char *url)
{
	if (strncasecmp(url, SCHEME, strlen(SCHEME)) != 0)
		return rushmore__explain(RUSHMORE_E_BAD_URL,
					 "a URL must begin with " SCHEME);
	if (strpbrk(url, "?#"))
		return rushmore__explain(RUSHMORE_E_BAD_URL,
					 "a service's URL has no ? or #");
	return parse_url(parsed, url);
}

static enum rushmore_status
set_url(struct transfer *transfer, const struct rushmore__http_request *request)
{
	enum rushmore_status status = check_base(transfer->url, request->url);
	int length = (int)strlen(request->url);
	char *whole;

	if (status)
		return status;
	if (request->path[0] != '/')
		return rushmore__explain(RUSHMORE_E_BAD_URL,
					 "a path must begin with /");
	while (request->url[length - 1] == '/')
		length--;
	if (asprintf(&whole, "%.*s%s", length, request->url, request->path) < 0)
		return RUSHMORE_E_NO_MEMORY;
	status = parse_url(transfer->url, whole);
	free(whole);
	return status;
}

static enum rushmore_status
set_body(struct transfer *transfer,
	 const struct rushmore__http_request *request)
{
	CURL *curl = transfer->curl;
	char *line;

	if (strpbrk(request->content_type, "\r\n"))
		return rushmore__explain(RUSHMORE_E_BAD_URL,
					 "a content type is one line");
	if (asprintf(&line, "Content-Type: %s", request->content_type) < 0)
		return RUSHMORE_E_NO_MEMORY;
	transfer->headers = curl_slist_append(NULL, line);
	free(line);
	if (!transfer->headers)
		return RUSHMORE_E_NO_MEMORY;
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
	curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE,
			 (curl_off_t)request->size);
	/* Given NULL, libcurl would read the body from standard input. */
	curl_easy_setopt(curl, CURLOPT_POSTFIELDS,
			 request->size ? request->body : "");
	return RUSHMORE_OK;
}

static bool is_refused(struct transfer *transfer)
{
	long code = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &code);
	transfer->reply->http_status = (int)code;
	return code >= 300;
}

static enum rushmore_status keep(struct rushmore_reply *reply,
				 const char *bytes, size_t size)
{
	size_t room = RUSHMORE_MAX_REPLY - reply->size;
	size_t kept = size < room ? size : room;

	memcpy(reply->body + reply->size, bytes, kept);
	reply->size += kept;
	reply->body[reply->size] = '\0';
	if (kept < size)
		return rushmore__explain(RUSHMORE_E_TOO_LARGE,
					 "the answer is over %d bytes",
					 RUSHMORE_MAX_REPLY);
	return RUSHMORE_OK;
}

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
	struct transfer *transfer = context;

	(void)one;
	if (transfer->sink && !is_refused(transfer))
		transfer->stopped_by =
			transfer->sink(transfer->context, bytes, size);
	else
		transfer->stopped_by = keep(transfer->reply, bytes, size);
	transfer->stopped_errno = errno;
	return transfer->stopped_by ? CURL_WRITEFUNC_ERROR : size;
}

/* A redirect is named and not followed: nothing authenticates it. */
static enum rushmore_status explain_refusal(const struct transfer *transfer)
{
	const struct rushmore_reply *reply = transfer->reply;
	char *target = NULL;

	curl_easy_getinfo(transfer->curl, CURLINFO_REDIRECT_URL, &target);
	return rushmore__explain(RUSHMORE_E_REFUSED, "%s%.280s (HTTP %d)",
				 target ? "the server redirects to " : "",
				 target ? target : reply->body,
				 reply->http_status);
}

static enum rushmore_status explain_failure(const struct transfer *transfer,
					    CURLcode code, const char *url)
{
	long cause = 0;

	curl_easy_getinfo(transfer->curl, CURLINFO_OS_ERRNO, &cause);
	switch (code) {
	case CURLE_OUT_OF_MEMORY:
		return RUSHMORE_E_NO_MEMORY;
	case CURLE_COULDNT_RESOLVE_HOST:
		return rushmore__explain(
			RUSHMORE_E_BAD_URL,
			"an attested app cannot use DNS, and /etc/hosts has no address for %s",
			url);
	case CURLE_COULDNT_CONNECT:
		return rushmore__explain(RUSHMORE_E_NETWORK, "%s: %s", url,
					 cause ? strerror((int)cause) :
						 transfer->error);
	case CURLE_UNSUPPORTED_PROTOCOL:
	case CURLE_WEIRD_SERVER_REPLY:
		return rushmore__explain(RUSHMORE_E_NETWORK,
					 "the answer is not HTTP: %s",
					 transfer->error);
	case CURLE_PARTIAL_FILE:
		return rushmore__explain(RUSHMORE_E_NETWORK,
					 "the answer was cut short");
	default:
		return rushmore__explain(RUSHMORE_E_NETWORK, "%s: %s", url,
					 *transfer->error ?
						 transfer->error :
						 curl_easy_strerror(code));
	}
}

static enum rushmore_status perform(struct transfer *transfer, const char *url)
{
	CURL *curl = transfer->curl;
	CURLcode code;

	curl_easy_setopt(curl, CURLOPT_CURLU, transfer->url);
	curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
	/* The signals and their handlers are the app's. */
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, SILENCE_SECONDS);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->error);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
	code = curl_easy_perform(curl);
	if (is_refused(transfer))
		return explain_refusal(transfer);
	if (transfer->stopped_by)
		return transfer->stopped_by;
	return code ? explain_failure(transfer, code, url) : RUSHMORE_OK;
}

static enum rushmore_status run(struct transfer *transfer,
				const struct rushmore__http_request *request)
{
	enum rushmore_status status = RUSHMORE_E_NO_MEMORY;

	*transfer->reply = (struct rushmore_reply){ 0 };
	/* It takes a lock, which curl_easy_init() may not. */
	if (curl_global_init(CURL_GLOBAL_NOTHING))
		return status;
	transfer->curl = curl_easy_init();
	transfer->url = curl_url();
	if (transfer->curl && transfer->url)
		status = set_url(transfer, request);
	if (!status && request->content_type)
		status = set_body(transfer, request);
	if (!status)
		status = perform(transfer, request->url);
	curl_easy_cleanup(transfer->curl);
	curl_url_cleanup(transfer->url);
	curl_slist_free_all(transfer->headers);
	curl_global_cleanup();
	if (transfer->stopped_by)
		errno = transfer->stopped_errno;
	return status;
}

enum rushmore_status
rushmore__http_stream(const struct rushmore__http_request *request,
		      rushmore__http_sink *sink, void *context)
{
	struct rushmore_reply refusal;
	struct transfer transfer = { .reply = &refusal,
				     .sink = sink,
				     .context = context };
	const enum rushmore_status status = run(&transfer, request);

	if (request->http_status)
		*request->http_status = refusal.http_status;
	return status;
}

enum rushmore_status
rushmore__http_exchange(const struct rushmore__http_request *request,
			struct rushmore_reply *reply)
{
	struct transfer transfer = { .reply = reply };

	return run(&transfer, request);
}
