/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The library's path to the pseudo-TA.
 *
 * Any number of threads may call on one channel, but not from a signal
 * handler. All channels of a process share its one session, which lasts until
 * the process ends. In a forked child, an inherited channel answers with the
 * reason that the child has no session; it and its buffers may still be freed.
 */
#ifndef RUSHMORE__CHANNEL_CHANNEL_H
#define RUSHMORE__CHANNEL_CHANNEL_H

#include <abi/wire.h>
#include <stdbool.h>

#include "session.h"
#include "transport.h"

/* Calls in flight on one channel. Further threads wait their turn. */
#define RUSHMORE__CHANNEL_LANES 16

struct rushmore__channel;

/* Bytes that the service reads in place. The MAC does not cover them. */
struct rushmore__payload {
	const struct rushmore__buffer *buffer; /* NULL for none */
	size_t offset;
	size_t size;
};

struct rushmore__request {
	const uint8_t *service; /* RM_UUID_SIZE bytes */
	uint32_t command;
	const void *args;
	size_t args_size; /* at most RM_MAX_ARGS */
	struct rushmore__payload payload;
};

struct rushmore__result {
	size_t size; /* 0 unless the reply is genuine */
	_Alignas(8) uint8_t data[RM_MAX_RESULT];
};

/* Fails with the reason if the process has no session and can get none. */
enum rushmore_status rushmore__channel_open(struct rushmore__channel **channel);

/* Needs no session, and serves only buffers and rushmore__channel_invoke(). */
enum rushmore_status
rushmore__channel_open_plain(struct rushmore__channel **channel);

/* No call may be running. NULL is ignored. */
void rushmore__channel_close(struct rushmore__channel *channel);

/* False only with the unauthenticated firmware, or on a plain channel. */
bool rushmore__channel_is_attested(const struct rushmore__channel *channel);

/* The buffer serves this channel only. */
enum rushmore_status rushmore__channel_alloc(struct rushmore__channel *channel,
					     size_t size,
					     struct rushmore__buffer *buffer);

/* Zeroes the struct; one that is already zero is ignored. */
void rushmore__channel_free(struct rushmore__buffer *buffer);

/* Returns the service's status, or the channel's. result may be NULL. */
enum rushmore_status
rushmore__channel_call(struct rushmore__channel *channel,
		       const struct rushmore__request *request,
		       struct rushmore__result *result);

/*
 * For admin/: a command that has one buffer and no MAC.
 * data is memref[1]. *size is its size, and then how much came back.
 */
enum rushmore_status rushmore__channel_invoke(struct rushmore__channel *channel,
					      enum rm_pta_command command,
					      void *data, size_t *size);

/*
 * The steps of rushmore__channel_call(), for programs that test the secure
 * world. A fresh counter comes from rushmore__session_take_counter().
 */
enum rushmore_status
rushmore__channel_build(const struct rushmore__channel *channel,
			const struct rushmore__request *request,
			uint64_t counter, struct rm_wire_request *message);

/* On OK, *reply is a private and unchecked copy. payload may be NULL. */
enum rushmore_status
rushmore__channel_send(struct rushmore__channel *channel,
		       const struct rm_wire_request *message,
		       const struct rushmore__payload *payload,
		       struct rm_wire_reply *reply);

/* Returns the service's status if this is the reply to that counter. */
enum rushmore_status
rushmore__channel_check(const struct rushmore__channel *channel,
			const struct rm_wire_reply *reply, uint64_t counter,
			struct rushmore__result *result);

#endif
