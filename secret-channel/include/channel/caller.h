/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the channel hands upward: a caller that it has verified, and that
 * caller's request. It knows nothing of what the request means.
 */
#ifndef CHANNEL_CALLER_H
#define CHANNEL_CALLER_H

#include <abi/rights.h>
#include <abi/wire.h>
#include <hal/registry.h>
#include <rushmore/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RM_MAX_CALLERS 16

struct rm_caller {
	/* Below RM_MAX_CALLERS; reused only after it has been released. */
	unsigned int slot;
	/* Unauthenticated builds only: any process, with no name or manifest. */
	bool anonymous;
	/* Its memory and registers are in the secure world. */
	bool shielded;
	/* Padded with at least one NUL. */
	char name[RM_NAME_SIZE];
	uint8_t measurement[32];
	struct rm_rights rights;
	bool may_draw, may_read;
	uint32_t version; /* the app's own, from its manifest */
	void *call_state; /* the handler's, for one call */
};

struct rm_call {
	/* These are in secure memory, and came from the caller. */
	const uint8_t *service;
	uint32_t command;
	const void *args; /* aligned to 8 bytes */
	size_t args_size;

	/* Shared memory: anyone may have written it, and may be writing now. */
	const void *payload;
	size_t payload_size;

	/* RM_MAX_RESULT zeroed bytes, aligned to 8. The normal world sees them. */
	void *result;
	size_t result_size;
};

/*
 * Where a byte of a shielded caller's private memory is, up to its page's end, or
 * NULL if the app could not use that page without a fault. Its threads may be
 * writing it. This takes the monitor's lock, which ch_let_go() must give back at once.
 */
void *ch_look_at(unsigned int slot, uint32_t address, bool to_write,
		 uint32_t *masks);
void ch_let_go(uint32_t masks);

/*
 * Sets when a shielded caller and its forked copies end, by the secure timer.
 * The second is for the timer's interrupt, and returns when it is next due.
 */
void ch_end_at(unsigned int slot, uint64_t ends);
uint64_t ch_end_overdue(void);

/* These may yield, and may run on several cores at once. */
struct ch_handler {
	/* Whether a manifest that asks for these rights is sound. */
	bool (*admits)(const struct rm_rights *rights);
	enum rushmore_status (*call)(const struct rm_caller *caller,
				     struct rm_call *call);
	/* Wipes all that a caller had. None of its calls is running. */
	void (*release)(unsigned int slot);

	/*
	 * But these never yield, and run under the monitor's lock. The first has a
	 * shielded caller's pictures leave the panel, whatever Linux then does.
	 */
	void (*withdraw)(unsigned int slot);
	bool (*is_withdrawing)(unsigned int slot);
};

HAL_REGISTRY_DECLARE(ch_handlers, struct ch_handler);

static inline const struct ch_handler *ch_handler(void)
{
	return HAL_REGISTRY_BEGIN(ch_handlers, struct ch_handler);
}

/* A firmware has one: CH_HANDLER(name) = { .admits = ... }; */
#define CH_HANDLER(name) HAL_REGISTER(ch_handlers, struct ch_handler, name)

#endif
