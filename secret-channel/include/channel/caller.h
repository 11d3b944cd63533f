/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the channel hands upward: a caller that it has verified, and that
 * caller's request. It knows nothing of what the request means.
 */
#ifndef CHANNEL_CALLER_H
#define CHANNEL_CALLER_H

#include <abi/caller.h>
#include <abi/manifest.h>
#include <abi/touch.h>
#include <abi/wire.h>
#include <hal/registry.h>
#include <trust/voucher.h>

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

/* For an interrupt. There is a bit for each slot, and then one for Linux. */
void ch_post_touch(uint32_t listeners, const struct rm_touch *touch);
/* Ends the slot's session, with E_DISMISSED. */
void ch_dismiss(unsigned int slot);

/* These may yield, and may run on several cores at once. */
struct ch_handler {
	/* From Linux's `load_bias` in the plan. E_BAD_MANIFEST, E_INTERNAL. */
	enum rushmore_status (*plan)(const struct rm_manifest *manifest,
				     size_t size, struct rm_launch_plan *plan);
	/* As sb_vouch(). */
	enum rushmore_status (*vouch)(struct tr_voucher *voucher,
				      const void *object, size_t size);
	enum rushmore_status (*call)(const struct rm_caller *caller,
				     struct rm_call *call);
	/* Wipes all that a caller had. None of its calls is running. */
	void (*release)(unsigned int slot);
	/* The commands of abi/pta.h that need the sandbox, on shared memory. */
	enum rushmore_status (*manage)(uint32_t command, void *bytes,
				       size_t *size);

	/*
	 * But these never yield, and run under the monitor's lock. The first has a
	 * shielded caller's pictures leave the panel, whatever Linux then does.
	 */
	void (*withdraw)(unsigned int slot);
	bool (*is_withdrawing)(unsigned int slot);
	/* And this is for hal_touch_listen(). */
	void (*on_touch)(void);
};

HAL_REGISTRY_DECLARE(ch_handlers, struct ch_handler);

static inline const struct ch_handler *ch_handler(void)
{
	return HAL_REGISTRY_BEGIN(ch_handlers, struct ch_handler);
}

/* A firmware has one: CH_HANDLER(name) = { .plan = ... }; */
#define CH_HANDLER(name) HAL_REGISTER(ch_handlers, struct ch_handler, name)

#endif
