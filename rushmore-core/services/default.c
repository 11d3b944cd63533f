// SPDX-License-Identifier: BSD-2-Clause
/* Shows sealed pictures. display/commands.h gives its commands. */
#include <display/service.h>

static const size_t args_sizes[] = {
	[RM_OPEN] = RM_DIGEST_SIZE,
	[RM_CLOSE] = RM_DIGEST_SIZE,
	[RM_DECRYPT] = sizeof(struct rm_decrypt_args),
	[RM_DISPLAY] = sizeof(struct rm_display_args),
	[RM_DECRYPT_AND_DISPLAY] = sizeof(struct rm_display_args),
	[RM_ARRANGE] = sizeof(struct rm_arrange_args),
	[RM_REMOVE] = sizeof(uint32_t),
	[RM_FLIP] = 0,
	[RM_SYNC] = 0,
};

static enum rushmore_status invoke(const struct rm_caller *caller,
				   struct rm_call *call)
{
	const void *args = call->args;

	if (call->command >= sizeof(args_sizes) / sizeof(args_sizes[0]) ||
	    call->args_size != args_sizes[call->command])
		return RUSHMORE_E_BAD_COMMAND;

	switch (call->command) {
	case RM_OPEN:
		return rm_open(caller, args, call->payload, call->payload_size);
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
	default:
		return RUSHMORE_E_BAD_COMMAND;
	}
}

RM_SERVICE(default_service) = {
	.uuid = RM_DEFAULT_SERVICE_UUID,
	.invoke = invoke,
};
