/* SPDX-License-Identifier: BSD-2-Clause */
/* Darkroom's daemon. It has only ciphertext, and works in its folder. */
#ifndef DARKROOM_DAEMON_H
#define DARKROOM_DAEMON_H

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>

#include "job.h"

#define FORBIDDEN 403
#define CONFLICT 409
#define UNPROCESSABLE 422
#define NO_ROOM 507

struct daemon {
	struct rushmore *rm;
	struct engine engine;
	struct event *hiding;
	unsigned long long quota; /* in bytes */
};

/* One HTTP request. `name` is what follows the route's prefix, and `number` its ?n=. */
struct exchange {
	struct daemon *daemon;
	struct evhttp_request *request;
	struct evbuffer *body, *answer;
	const char *name;
	unsigned long number;
};

/* Each handler returns the HTTP status. This one writes the cause as the answer. */
int refuse(struct exchange *x, int code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* items.c */
int items_put(struct exchange *x);
int items_get(struct exchange *x);
int items_delete(struct exchange *x);
int items_run(struct exchange *x);
void items_hide(evutil_socket_t unused, short events, void *daemon);

/* transforms.c */
void transforms_load_folder(const char *folder);
int transforms_list(struct exchange *x);
int transforms_load(struct exchange *x);
int transforms_unload(struct exchange *x);

#endif
