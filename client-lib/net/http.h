/* SPDX-License-Identifier: BSD-2-Clause */
/* One HTTP exchange on a connection of its own. curl/ does it with libcurl. */
#ifndef RUSHMORE__NET_HTTP_H
#define RUSHMORE__NET_HTTP_H

#include <rushmore/service.h>

struct rushmore__http_request {
	const char *url, *path;
	const char *content_type; /* NULL makes it a GET */
	const void *body;
	size_t size;
	int *http_status; /* NULL, or where rushmore__http_stream() leaves a refusal's */
};

/* Takes the next piece of an answer. Any status but OK ends the exchange. */
typedef enum rushmore_status
rushmore__http_sink(void *context, const void *bytes, size_t size);

/*
 * Gives the body of a success to `sink` as it arrives. Any other answer is
 * E_REFUSED, with its body as the cause. The sink's error keeps its errno.
 */
enum rushmore_status
rushmore__http_stream(const struct rushmore__http_request *request,
		      rushmore__http_sink *sink, void *context);

/* The same for a short answer, which a refusal also leaves in `reply`. */
enum rushmore_status
rushmore__http_exchange(const struct rushmore__http_request *request,
			struct rushmore_reply *reply);

#endif
