// SPDX-License-Identifier: BSD-2-Clause
/* HTTP/1.0, so that no server or proxy sends chunks. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "http.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SILENCE_MS 60000
#define END_OF_HEAD "\r\n\r\n"
#define LENGTH_FIELD "\r\nContent-Length:"

static _Thread_local char explanation[320];

const char *rushmore_service_error(void)
{
	return explanation;
}

void rm_clear_explanation(void)
{
	explanation[0] = '\0';
}

/* The text may be the network's, so no control character gets through. */
enum rushmore_status rm_explain(enum rushmore_status status, const char *format,
				...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(explanation, sizeof(explanation), format, arguments);
	va_end(arguments);
	for (char *next = explanation; *next; next++)
		if (*next < ' ' || *next > '~')
			*next = ' ';
	return status;
}

static enum rushmore_status lost(void)
{
	return rm_explain(RUSHMORE_E_NETWORK, "the connection failed: %s",
			  strerror(errno));
}

/* After a call that failed: whether to try it again. */
static bool await(const struct rm_http *http, short event)
{
	struct pollfd wait = { .fd = http->socket, .events = event };
	int ready;

	if (errno != EAGAIN)
		return errno == EINTR;
	ready = poll(&wait, 1, SILENCE_MS);
	if (!ready)
		errno = ETIMEDOUT;
	return ready > 0 || errno == EINTR;
}

static bool send_all(struct rm_http *http, const char *bytes, size_t size,
		     int flags)
{
	while (size) {
		ssize_t sent =
			send(http->socket, bytes, size, flags | MSG_NOSIGNAL);

		if (sent < 0 && !await(http, POLLOUT))
			return false;
		if (sent > 0) {
			bytes += sent;
			size -= (size_t)sent;
		}
	}
	return true;
}

static ssize_t receive(struct rm_http *http, void *out, size_t size)
{
	ssize_t got;

	do
		got = recv(http->socket, out, size, 0);
	while (got < 0 && await(http, POLLIN));
	return got;
}

static enum rushmore_status write_head(struct rm_http *http,
				       const struct rm_url *url,
				       const struct rm_http_request *request)
{
	const char *type = request->content_type;
	int length = snprintf(http->buffer, sizeof(http->buffer),
			      "%s %.*s%s HTTP/1.0\r\nHost: %s\r\n"
			      "Content-Type: %s\r\nContent-Length: %zu\r\n\r\n",
			      type ? "POST" : "GET", url->path_length,
			      url->path, request->path, url->authority,
			      type ? type : "text/plain", request->size);

	if (request->path[0] != '/' || !rm_is_word(request->path) ||
	    (type && strpbrk(type, "\r\n")) ||
	    (size_t)length >= sizeof(http->buffer))
		return rm_explain(RUSHMORE_E_BAD_URL,
				  "the path or the content type is malformed");
	return RUSHMORE_OK;
}

static bool parse_head(struct rm_http *http)
{
	const char *head = http->buffer;
	const char *length = strcasestr(head, LENGTH_FIELD);
	char *end;

	if (strncmp(head, "HTTP/1.", strlen("HTTP/1.")) != 0)
		return false;
	http->status = (int)strtol(head + strcspn(head, " "), NULL, 10);
	http->left = -1;
	if (length) {
		length += strlen(LENGTH_FIELD);
		http->left = strtoll(length, &end, 10);
		if (end == length || http->left < 0)
			return false;
	}
	return http->status >= 100 && http->status <= 599;
}

static enum rushmore_status read_head(struct rm_http *http)
{
	char *blank_line = NULL;
	ssize_t got = 1;

	while (!blank_line && got > 0 && http->end < sizeof(http->buffer)) {
		got = receive(http, http->buffer + http->end,
			      sizeof(http->buffer) - http->end);
		if (got < 0)
			return lost();
		http->end += (size_t)got;
		blank_line = memmem(http->buffer, http->end, END_OF_HEAD,
				    strlen(END_OF_HEAD));
	}
	if (blank_line) {
		*blank_line = '\0';
		http->start = (size_t)(blank_line - http->buffer) +
			      strlen(END_OF_HEAD);
	}
	if (!blank_line || !parse_head(http))
		return rm_explain(RUSHMORE_E_NETWORK, "the answer is not HTTP");
	return RUSHMORE_OK;
}

enum rushmore_status rm_http_open(struct rm_http *http,
				  const struct rm_http_request *request)
{
	struct rm_url url;
	enum rushmore_status status = rm_parse_url(&url, request->url);

	http->start = http->end = 0;
	if (!status)
		status = write_head(http, &url, request);
	if (!status)
		status = rm_connect(&url, &http->socket);
	if (status)
		return status;
	if (send_all(http, http->buffer, strlen(http->buffer),
		     request->size ? MSG_MORE : 0) &&
	    send_all(http, request->body, request->size, 0))
		status = read_head(http);
	else
		status = lost();
	if (status)
		rm_http_close(http);
	return status;
}

enum rushmore_status rm_http_read(struct rm_http *http, void *out, size_t size,
				  size_t *got)
{
	size_t buffered = http->end - http->start;
	ssize_t more = 1;

	if (http->left >= 0 && size > (uint64_t)http->left)
		size = (size_t)http->left;
	*got = size < buffered ? size : buffered;
	memcpy(out, http->buffer + http->start, *got);
	http->start += *got;
	while (*got < size &&
	       (more = receive(http, (char *)out + *got, size - *got)) > 0)
		*got += (size_t)more;
	if (more < 0)
		return lost();
	if (http->left < 0)
		return RUSHMORE_OK;
	http->left -= (int64_t)*got;
	if (*got < size)
		return rm_explain(RUSHMORE_E_NETWORK,
				  "the answer was cut short");
	return RUSHMORE_OK;
}

void rm_http_close(struct rm_http *http)
{
	close(http->socket);
}

static bool is_success(int http_status)
{
	return http_status / 100 == 2;
}

static enum rushmore_status read_reply(struct rm_http *http,
				       struct rushmore_reply *reply)
{
	enum rushmore_status status = rm_http_read(
		http, reply->body, sizeof(reply->body), &reply->size);

	if (reply->size > RUSHMORE_MAX_REPLY) {
		reply->size = RUSHMORE_MAX_REPLY;
		status = rm_explain(RUSHMORE_E_TOO_LARGE,
				    "the answer is over %d bytes",
				    RUSHMORE_MAX_REPLY);
	}
	reply->http_status = http->status;
	reply->body[reply->size] = '\0';
	if (!is_success(http->status))
		return rm_explain(RUSHMORE_E_REFUSED, "%.300s (HTTP %d)",
				  reply->body, http->status);
	return status;
}

enum rushmore_status rm_http_check(struct rm_http *http)
{
	struct rushmore_reply refusal;

	return is_success(http->status) ? RUSHMORE_OK :
					  read_reply(http, &refusal);
}

enum rushmore_status rm_http_exchange(const struct rm_http_request *request,
				      struct rushmore_reply *reply)
{
	struct rm_http http;
	enum rushmore_status status = rm_http_open(&http, request);

	reply->http_status = 0;
	reply->size = 0;
	reply->body[0] = '\0';
	if (status)
		return status;
	status = read_reply(&http, reply);
	rm_http_close(&http);
	return status;
}

enum rushmore_status rushmore_post(const char *url, const char *path,
				   const char *content_type, const void *body,
				   size_t size, struct rushmore_reply *reply)
{
	const struct rm_http_request request = {
		url, path,
		content_type ? content_type : "application/octet-stream", body,
		size
	};

	rm_clear_explanation();
	return rm_http_exchange(&request, reply);
}
