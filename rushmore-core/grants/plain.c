// SPDX-License-Identifier: BSD-2-Clause
/*
 * Gives a shielded app plain bytes. It never gets the key, with which it could
 * forge the content for others.
 */
#include <abi/shield.h>
#include <hal/defence.h>
#include <hal/memory.h>
#include <stdlib.h>
#include <trust/memory.h>

#include "../display/panel.h"
#include "../services/default.h"
#include "grants.h"

void core_limit_reader_locked(unsigned int slot)
{
	const struct core_app *app = core_app(slot);
	uint64_t ends = app->closed_ends ?: HAL_NEVER;

	for (size_t i = 0; i < RM_MAX_OPEN_CONTENTS; i++)
		if (app->contents[i].was_read)
			ends = HAL_MIN(ends, app->contents[i].ends);
	ch_end_at(slot, RM_DEFENDS(read_ends) ? ends : HAL_NEVER);
	core_panel_ring(true);
}

/* The app's end is set before it has a byte. */
static enum rushmore_status begin_locked(const struct rm_caller *caller,
					 const struct rm_plain_args *args,
					 size_t size, struct core_content *copy)
{
	const struct rm_decrypt_args one = { 0, args->frame, args->stripe, 1 };
	struct core_content *content =
		core_find_content_locked(caller, args->frame.content);
	enum rushmore_status status = core_check_stripes(content, &one, size);

	if (status)
		return status;
	if (!(content->header.flags & RM_CONTENT_READABLE) &&
	    RM_DEFENDS(readable))
		return RUSHMORE_E_NOT_READABLE;
	if (!content->was_read) {
		content->was_read = true;
		core_limit_reader_locked(caller->slot);
	}
	*copy = *content;
	return RUSHMORE_OK;
}

static enum rushmore_status give(unsigned int slot, uint32_t address,
				 const uint8_t *plain, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		uint32_t masks;
		void *to = ch_look_at(slot, address + done, true, &masks);

		part = HAL_MIN(size - done,
			       HAL_PAGE_SIZE -
				       (address + done) % HAL_PAGE_SIZE);
		if (to)
			tr_copy(to, plain + done, part);
		ch_let_go(masks);
		if (!to)
			return RUSHMORE_E_BAD_ARGUMENT;
	}
	return RUSHMORE_OK;
}

enum rushmore_status rm_read_plain(const struct rm_caller *caller,
				   const struct rm_plain_args *args,
				   const void *sealed, size_t size)
{
	struct core_content content;
	enum rushmore_status status;
	uint8_t *plain;

	if (!caller->may_read)
		return RUSHMORE_E_CANNOT_READ;
	plain = malloc(RM_STRIPE_SIZE);
	if (!plain)
		return RUSHMORE_E_INTERNAL;
	core_lock();
	status = begin_locked(caller, args, size, &content);
	core_unlock();
	if (!status)
		status = core_open_stripe(&content, args->frame.number,
					  args->stripe, sealed, plain);
	if (!status)
		status = give(caller->slot, args->address, plain,
			      rm_stripe_size(&content.header, args->stripe));
	tr_wipe(plain, RM_STRIPE_SIZE);
	free(plain);
	hal_wipe(&content, sizeof(content));
	tr_wipe_stack();
	return status;
}
