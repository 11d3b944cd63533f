/* SPDX-License-Identifier: BSD-2-Clause */
/* One HTTP exchange on a connection of its own. net/ does it with libcurl. */
#ifndef RUSHMORE_HTTP_H
#define RUSHMORE_HTTP_H

#include <rushmore/service.h>

struct rm_http_request {
	const char *url, *path;
	const char *content_type; /* NULL makes it a GET */
	const void *body;
	size_t size;
};

/* Takes the next piece of an answer. Any status but OK ends the exchange. */
typedef enum rushmore_status rm_http_sink(void *context, const void *bytes,
					  size_t size);

/*
 * Gives the body of a success to `sink` as it arrives. Any other answer is
 * E_REFUSED, with its body as the cause. The sink's error keeps its errno.
 */
enum rushmore_status rm_http_stream(const struct rm_http_request *request,
				    rm_http_sink *sink, void *context);

/* The same for a short answer, which a refusal also leaves in `reply`. */
enum rushmore_status rm_http_exchange(const struct rm_http_request *request,
				      struct rushmore_reply *reply);

/* explain.c */
/* Sets what rushmore_service_error() says, and returns `status`. */
enum rushmore_status rm_explain(enum rushmore_status status, const char *format,
				...) __attribute__((format(printf, 2, 3)));
void rm_clear_explanation(void);

#endif
