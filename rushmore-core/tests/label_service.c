// SPDX-License-Identifier: BSD-2-Clause
/* A whole service: it shows part of some sealed data as a line of text. */
#include <display/service.h>

#define DATA_SURFACE 0
#define LABEL_SURFACE 1

struct label_args {
	struct rm_frame_id frame;
	uint32_t offset, size;
	struct rm_view view;
};

static uint8_t labels_drawn[RM_MAX_CALLERS];

static enum rushmore_status draw(const struct rm_caller *caller,
				 const struct label_args *args)
{
	char utf8[4 * RM_MAX_TEXT];
	const struct rm_text text = { utf8, args->size, 0xffe0a0, 0x102030,
				      args->view };
	enum rushmore_status status = RUSHMORE_E_BAD_TEXT;

	if (args->size <= sizeof(utf8))
		status = rm_read(caller, DATA_SURFACE, &args->frame,
				 args->offset, utf8, args->size);
	if (!status)
		status = rm_draw_text(caller, LABEL_SURFACE, &text);
	rm_wipe(utf8, sizeof(utf8));
	return status;
}

static enum rushmore_status invoke(const struct rm_caller *caller,
				   struct rm_call *call)
{
	const struct label_args *args = call->args;
	struct rm_decrypt_args data = { .surface = DATA_SURFACE,
					.stripe_count = 1 };
	enum rushmore_status status;

	if (call->args_size != sizeof(*args))
		return RUSHMORE_E_BAD_COMMAND;
	data.frame = args->frame;
	status = rm_decrypt(caller, &data, call->payload, call->payload_size);
	if (!status)
		status = draw(caller, args);
	if (!status) {
		*(uint8_t *)call->result = ++labels_drawn[caller->slot];
		call->result_size = 1;
	}
	return status;
}

RM_SERVICE(label_service) = {
	.uuid = "a label service",
	.invoke = invoke,
};
