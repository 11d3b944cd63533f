// SPDX-License-Identifier: BSD-2-Clause
/* Shows sealed pictures. abi/commands.h gives its commands. */
#include <display/service.h>
#include <string.h>

static const struct sizes {
	size_t args, result;
} sizes[] = {
	[RM_OPEN] = { RM_DIGEST_SIZE, sizeof(struct rm_content_header) },
	[RM_CLOSE] = { RM_DIGEST_SIZE, 0 },
	[RM_DECRYPT] = { sizeof(struct rm_decrypt_args), 0 },
	[RM_DISPLAY] = { sizeof(struct rm_display_args), 0 },
	[RM_DECRYPT_AND_DISPLAY] = { sizeof(struct rm_display_args), 0 },
	[RM_ARRANGE] = { sizeof(struct rm_arrange_args), 0 },
	[RM_REMOVE] = { sizeof(uint32_t), 0 },
	[RM_FLIP] = { 0, 0 },
	[RM_SYNC] = { 0, 0 },
	[RM_FETCH_HELLO] = { sizeof(struct rm_hello_args),
			     sizeof(struct rm_fetch_hello) },
	[RM_FETCH_ATTEST] = { sizeof(struct rm_fetch_challenge),
			      sizeof(struct rm_fetch_evidence) },
	[RM_FETCH_ACCEPT] = { sizeof(struct rm_accept_args), RM_DIGEST_SIZE },
	[RM_TIME_LEFT] = { RM_DIGEST_SIZE, sizeof(uint64_t) },
	[RM_SIGN_RECEIPT] = { RM_DIGEST_SIZE, sizeof(struct rm_receipt) },
	[RM_DRAW] = { sizeof(struct rm_draw_args), 0 },
	[RM_READ_PLAIN] = { sizeof(struct rm_plain_args), 0 },
};

static enum rushmore_status run(const struct rm_caller *caller,
				const struct rm_call *call)
{
	const void *args = call->args;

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
	case RM_FETCH_HELLO:
		return rm_fetch_hello(caller, args, call->result);
	case RM_FETCH_ATTEST:
		return rm_fetch_attest(caller, args, call->result);
	case RM_FETCH_ACCEPT:
		return rm_fetch_accept(caller, args, call->result);
	case RM_TIME_LEFT:
		return rm_time_left(caller, args, call->result);
	case RM_SIGN_RECEIPT:
		return rm_sign_receipt(caller, args, call->result);
	case RM_DRAW:
		return rm_draw(caller, args);
	case RM_READ_PLAIN:
		return rm_read_plain(caller, args, call->payload,
				     call->payload_size);
	default:
		return RUSHMORE_E_BAD_COMMAND;
	}
}

static enum rushmore_status invoke(const struct rm_caller *caller,
				   struct rm_call *call)
{
	enum rushmore_status status;

	if (call->command >= sizeof(sizes) / sizeof(sizes[0]) ||
	    call->args_size != sizes[call->command].args)
		return RUSHMORE_E_BAD_COMMAND;
	status = run(caller, call);
	if (status)
		memset(call->result, 0, sizes[call->command].result);
	else
		call->result_size = sizes[call->command].result;
	return status;
}

RM_SERVICE(default_service) = {
	.uuid = RM_DEFAULT_SERVICE_UUID,
	.invoke = invoke,
};
