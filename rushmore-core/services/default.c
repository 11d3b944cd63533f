// SPDX-License-Identifier: BSD-2-Clause
/* The display, for apps and for their modules. abi/commands.h gives its commands. */
#include "default.h"

#include <abi/module.h>
#include <hal/defence.h>
#include <string.h>

#include "../grants/grants.h"

/* Who may ask: an app, or a module with one of these flags. */
#define APP 0x100
#define DRAWERS (APP | RM_MODULE_DRAW)
#define ANYONE (DRAWERS | RM_MODULE_READ)
/* The keeper does it, and knows the sizes. */
#define KEEPERS 0x200

static const struct command {
	uint16_t args, result,
		askers; /* with KEEPERS, `args` is an enum sb_task */
} commands[] = {
	[RM_OPEN] = { RM_DIGEST_SIZE, sizeof(struct rm_content_header),
		      ANYONE },
	[RM_CLOSE] = { RM_DIGEST_SIZE, 0, ANYONE },
	[RM_DECRYPT] = { sizeof(struct rm_decrypt_args), 0, ANYONE },
	[RM_DISPLAY] = { sizeof(struct rm_display_args), 0, DRAWERS },
	[RM_DECRYPT_AND_DISPLAY] = { sizeof(struct rm_display_args), 0,
				     DRAWERS },
	[RM_ARRANGE] = { sizeof(struct rm_arrange_args), 0, DRAWERS },
	[RM_REMOVE] = { sizeof(uint32_t), 0, DRAWERS },
	[RM_FLIP... RM_SYNC] = { 0, 0, DRAWERS },
	[RM_FETCH_HELLO] = { SB_HELLO, 0, ANYONE | KEEPERS },
	[RM_FETCH_ATTEST] = { SB_ATTEST, 0, ANYONE | KEEPERS },
	[RM_FETCH_ACCEPT] = { SB_ACCEPT, 0, ANYONE | KEEPERS },
	[RM_FETCH_TELL] = { SB_TELL, 0, APP | KEEPERS },
	[RM_FETCH_HEAR] = { SB_HEAR, 0, APP | KEEPERS },
	[RM_TIME_LEFT] = { RM_DIGEST_SIZE, sizeof(uint64_t), ANYONE },
	[RM_SIGN_RECEIPT] = { RM_DIGEST_SIZE, RM_RECEIPT_SIZE, DRAWERS },
	[RM_DRAW] = { sizeof(struct rm_draw_args), 0, APP },
	[RM_READ_PLAIN] = { sizeof(struct rm_plain_args), 0, APP },
	[RM_GET_HEADER] = { RM_DIGEST_SIZE, sizeof(struct rm_content_header),
			    ANYONE & ~APP },
	[RM_READ_DATA] = { sizeof(struct rm_data_args), 0, RM_MODULE_READ },
	[RM_SHOW_PIXELS] = { sizeof(struct rm_pixels_args), 0, RM_MODULE_DRAW },
};

static enum rushmore_status run(const struct rm_caller *caller,
				const struct rm_call *call)
{
	const void *args = call->args;
	const struct rm_data_args *data = args;
	const struct rm_pixels_args *pixels = args;

	switch (call->command) {
	case RM_OPEN:
		return rm_open(caller, args, call->payload, call->payload_size) ?:
			       rm_get_header(caller, args, call->result);
	case RM_CLOSE:
		return rm_close(caller, args);
	case RM_DECRYPT:
		return rm_decrypt(caller, args, call->payload,
				  call->payload_size);
	case RM_DISPLAY:
		return rm_display(caller, args);
	case RM_DECRYPT_AND_DISPLAY:
		return rm_decrypt_and_display(caller, args, call->payload,
					      call->payload_size);
	case RM_ARRANGE:
		return rm_arrange(caller, args);
	case RM_REMOVE:
		return rm_remove(caller, *(const uint32_t *)args);
	case RM_FLIP:
		rm_flip();
		return RUSHMORE_OK;
	case RM_SYNC:
		rm_sync();
		return RUSHMORE_OK;
	case RM_TIME_LEFT:
		return rm_time_left(caller, args, call->result);
	case RM_SIGN_RECEIPT:
		return rm_sign_receipt(caller, args, call->result);
	case RM_DRAW:
		return rm_draw(caller, args);
	case RM_READ_PLAIN:
		return rm_read_plain(caller, args, call->payload,
				     call->payload_size);
	case RM_GET_HEADER:
		return rm_get_header(caller, args, call->result);
	case RM_READ_DATA:
		return rm_read(caller, data->surface, &data->frame,
			       data->offset, (void *)(uintptr_t)data->address,
			       data->size);
	default:
		return rm_show_pixels(caller, pixels->surface,
				      (const void *)(uintptr_t)pixels->address,
				      pixels->width, pixels->height,
				      &pixels->view);
	}
}

enum rushmore_status core_serve(const struct rm_caller *caller,
				struct rm_call *call)
{
	const struct command *command =
		&commands[call->command < HAL_COUNT(commands) ? call->command :
								0];
	enum rushmore_status status;

	if (!caller->module && !(command->askers & APP))
		return RUSHMORE_E_BAD_COMMAND;
	if (caller->module &&
	    !(command->askers &
	      (RM_DEFENDS(module_rights) ? caller->module_flags : ANYONE)))
		return RUSHMORE_E_MODULE_DENIED;
	core_lock();
	core_expire_locked();
	core_unlock();
	if (command->askers & KEEPERS)
		return core_fetch(caller, call, command->args);
	if (call->args_size != command->args)
		return RUSHMORE_E_BAD_COMMAND;
	status = run(caller, call);
	if (status)
		memset(call->result, 0, command->result);
	else
		call->result_size = command->result;
	return status;
}
