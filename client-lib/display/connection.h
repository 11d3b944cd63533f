/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A connection, and its calls to the default service. Its lock guards it and
 * all that it owns, and a name that ends in _locked needs that lock.
 */
#ifndef RUSHMORE__DISPLAY_CONNECTION_H
#define RUSHMORE__DISPLAY_CONNECTION_H

#include <abi/commands.h>
#include <pthread.h>
#include <rushmore.h>
#include <stdatomic.h>

#include "../channel/channel.h"

#define RUSHMORE__MAX_CORES 4

struct rushmore {
	struct rushmore__channel *channel;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	atomic_uint waiting; /* for the lock; the player gives way to them */
	unsigned int cores;
	struct rushmore_content *contents;
	struct rushmore_surface *surfaces;
	pthread_t player;
	bool has_player, stopping;

	/* For net/. The call comes once all content is closed, and may be NULL. */
	struct rushmore__last_receipt *last_receipts;
	void (*on_disconnect)(struct rushmore *rm);
};

void rushmore__enter(struct rushmore *rm);
void rushmore__leave(struct rushmore *rm);
/* Calls the default service. `payload` and `result` may be NULL. */
enum rushmore_status rushmore__exchange(struct rushmore *rm,
					enum rm_command command,
					const void *args, size_t args_size,
					const struct rushmore__payload *payload,
					void *result, size_t result_size);

/* Calls any service. While a module serves another of this app's threads, it waits. */
enum rushmore_status
rushmore__call_in_turn(struct rushmore *rm,
		       const struct rushmore__request *request,
		       struct rushmore__result *result);

#define rushmore__command(rm, command, args, args_size, payload) \
	rushmore__exchange(rm, command, args, args_size, payload, NULL, 0)
#define rushmore__query(rm, command, args, args_size, result, result_size) \
	rushmore__exchange(rm, command, args, args_size, NULL, result,     \
			   result_size)

#endif
