/* SPDX-License-Identifier: BSD-2-Clause */
/* One HTTP/1.0 exchange on a connection of its own. */
#ifndef RUSHMORE_HTTP_H
#define RUSHMORE_HTTP_H

#include <rushmore/service.h>

#define RM_MAX_URL 255

struct rm_http_request {
	const char *url, *path;
	const char *content_type; /* NULL makes it a GET */
	const void *body;
	size_t size;
};

struct rm_http {
	int socket;
	int status;
	int64_t left; /* of the body; negative if it runs until the close */
	/* What came in with the head, and has not been read. */
	size_t start, end;
	char buffer[8192];
};

/* address.c */
struct rm_url {
	char authority[RM_MAX_URL + 1]; /* the host and port, as written */
	char host[RM_MAX_URL + 1];
	uint16_t port;
	const char *path; /* into the text; its length omits a last slash */
	int path_length;
};

enum rushmore_status rm_parse_url(struct rm_url *url, const char *text);
enum rushmore_status rm_connect(const struct rm_url *url, int *socket_out);
/* Whether it can stand in a request's head as one word. */
bool rm_is_word(const char *text);

/* http.c */
/*
 * Sends the request and reads the reply's head, whatever its status. On OK the
 * caller must close it.
 */
enum rushmore_status rm_http_open(struct rm_http *http,
				  const struct rm_http_request *request);
/* *got is less than `size` only at the end of the body. */
enum rushmore_status rm_http_read(struct rm_http *http, void *out, size_t size,
				  size_t *got);
/* E_REFUSED, with the body as its cause, unless the status is a success. */
enum rushmore_status rm_http_check(struct rm_http *http);
void rm_http_close(struct rm_http *http);
enum rushmore_status rm_http_exchange(const struct rm_http_request *request,
				      struct rushmore_reply *reply);

/* Sets what rushmore_service_error() says, and returns `status`. */
enum rushmore_status rm_explain(enum rushmore_status status, const char *format,
				...) __attribute__((format(printf, 2, 3)));
void rm_clear_explanation(void);

#endif
