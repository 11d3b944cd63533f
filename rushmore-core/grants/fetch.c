// SPDX-License-Identifier: BSD-2-Clause
/*
 * Has the keeper get a content key from a service. Each caller has one handshake. A
 * step takes it out of the app and puts back the next, so none can run twice.
 */
#include <hal/defence.h>
#include <string.h>

#include "../services/default.h"
#include "content.h"
#include "expiry.h"
#include "receipt.h"

static bool take(struct core_handshake *kept, uint32_t command,
		 struct core_handshake *taken)
{
	bool found;

	core_lock();
	found = kept->next == command;
	if (found) {
		*taken = *kept;
		if (RM_DEFENDS(grant_once))
			hal_wipe(kept, sizeof(*kept));
	}
	core_unlock();
	return found;
}

static enum rushmore_status accept_locked(const struct rm_caller *caller,
					  const struct sb_opened *opened,
					  uint64_t began, struct rm_call *call)
{
	const uint64_t ends =
		began +
		(RM_DEFENDS(grant_expiry) ? opened->lifetime_ms : UINT32_MAX) *
			HAL_TICKS_PER_MS;
	const enum rushmore_status status =
		core_has_ended(ends) ? RUSHMORE_E_EXPIRED :
				       core_keep_locked(caller, opened, ends);

	if (status)
		return status;
	core_start_tally_locked(caller, opened->digest, opened->grant, began);
	core_renew_locked(caller->slot,
			  core_find_content_locked(caller, opened->digest));
	memcpy(call->result, opened->digest,
	       call->result_size = RM_DIGEST_SIZE);
	return RUSHMORE_OK;
}

enum rushmore_status core_fetch(const struct rm_caller *caller,
				struct rm_call *call)
{
	struct core_handshake *kept =
		&core_app(RM_DEFENDS(grant_owner) ? caller->slot : 0)
			 ->handshake;
	/* Nobody has seen the ephemeral key yet, so no answer is older. */
	struct core_handshake handshake = { .began = hal_timer_now() };
	union {
		struct sb_opened opened;
		uint8_t message[RM_MAX_RESULT];
	} out;
	struct sb_errand errand = { SB_HELLO + call->command - RM_FETCH_HELLO,
				    call->args,
				    call->args_size,
				    &out,
				    sizeof(out),
				    caller,
				    handshake.state };
	enum rushmore_status status = RUSHMORE_E_NO_HANDSHAKE;

	if (call->command == RM_FETCH_HELLO ||
	    take(kept, call->command, &handshake))
		status = sb_ask_keeper(&errand);
	handshake.next = call->command + 1;
	core_lock();
	if (!status && call->command == RM_FETCH_ACCEPT) {
		status = accept_locked(caller, &out.opened, handshake.began,
				       call);
	} else if (!status) {
		*kept = handshake;
		memcpy(call->result, &out, call->result_size = errand.out_size);
	}
	core_unlock();
	hal_wipe(&handshake, sizeof(handshake));
	hal_wipe(&out, sizeof(out));
	return status;
}
