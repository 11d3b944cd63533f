// SPDX-License-Identifier: BSD-2-Clause
/* abi/display.h, by asking the firmware. It always acts for this instance's own app. */
#include <string.h>

#include "sdk.h"

#define CALLER const struct rm_caller *caller __attribute__((unused))
#define ASK(command, args, result) \
	ask(command, args, sizeof(*(args)), result, NULL, 0)

/* The firmware takes sealed bytes only from the payload. */
static enum rushmore_status place(const void *sealed, size_t size,
				  uint32_t *offset)
{
	*offset = (uintptr_t)sealed - (uintptr_t)rm__payload.bytes;
	if (rm__payload.bytes && *offset <= rm__payload.size)
		return RUSHMORE_OK;
	*offset = 0;
	return rm__need_payload(size) ?: rm__copy(sealed, 0, size, RM_COPY_OUT);
}

static enum rushmore_status ask(enum rm_command command, const void *args,
				size_t args_size, void *result,
				const void *sealed, size_t size)
{
	struct rm_module_block *block = RM__BLOCK;
	uint32_t offset = 0;
	enum rushmore_status status =
		size ? place(sealed, size, &offset) : RUSHMORE_OK;

	if (status)
		return status;
	memcpy(block->args, args, block->args_size = args_size);
	status = rm__ask(RM_MODULE_CORE, command, offset, size, 0);
	if (result)
		memcpy(result, block->result, block->result_size);
	return status;
}

enum rushmore_status rm_open(CALLER, const uint8_t digest[RM_DIGEST_SIZE],
			     const void *sealed, size_t size)
{
	return ask(RM_OPEN, digest, RM_DIGEST_SIZE, NULL, sealed,
		   size < sizeof(struct rm_content_preamble) ?
			   size :
			   sizeof(struct rm_content_preamble));
}

enum rushmore_status rm_get_header(CALLER, const uint8_t digest[RM_DIGEST_SIZE],
				   struct rm_content_header *header)
{
	return ask(RM_GET_HEADER, digest, RM_DIGEST_SIZE, header, NULL, 0);
}

enum rushmore_status rm_fetch_hello(CALLER, const struct rm_hello_args *args,
				    struct rm_fetch_hello *hello)
{
	return ASK(RM_FETCH_HELLO, args, hello);
}

enum rushmore_status rm_fetch_attest(CALLER,
				     const struct rm_fetch_challenge *challenge,
				     struct rm_fetch_evidence *evidence)
{
	return ASK(RM_FETCH_ATTEST, challenge, evidence);
}

enum rushmore_status rm_fetch_accept(CALLER, const struct rm_accept_args *args,
				     uint8_t digest[RM_DIGEST_SIZE])
{
	return ASK(RM_FETCH_ACCEPT, args, digest);
}

enum rushmore_status rm_time_left(CALLER, const uint8_t digest[RM_DIGEST_SIZE],
				  uint64_t *ms)
{
	return ask(RM_TIME_LEFT, digest, RM_DIGEST_SIZE, ms, NULL, 0);
}

enum rushmore_status rm_sign_receipt(CALLER,
				     const uint8_t digest[RM_DIGEST_SIZE],
				     struct rm_receipt *receipt)
{
	return ask(RM_SIGN_RECEIPT, digest, RM_DIGEST_SIZE, receipt, NULL, 0);
}

enum rushmore_status rm_close(CALLER, const uint8_t digest[RM_DIGEST_SIZE])
{
	return ask(RM_CLOSE, digest, RM_DIGEST_SIZE, NULL, NULL, 0);
}

enum rushmore_status rm_decrypt(CALLER, const struct rm_decrypt_args *args,
				const void *sealed, size_t size)
{
	return ask(RM_DECRYPT, args, sizeof(*args), NULL, sealed, size);
}

enum rushmore_status rm_display(CALLER, const struct rm_display_args *args)
{
	return ASK(RM_DISPLAY, args, NULL);
}

enum rushmore_status rm_decrypt_and_display(CALLER,
					    const struct rm_display_args *args,
					    const void *sealed, size_t size)
{
	return ask(RM_DECRYPT_AND_DISPLAY, args, sizeof(*args), NULL, sealed,
		   size);
}

enum rushmore_status rm_arrange(CALLER, const struct rm_arrange_args *args)
{
	return ASK(RM_ARRANGE, args, NULL);
}

enum rushmore_status rm_remove(CALLER, uint32_t number)
{
	return ASK(RM_REMOVE, &number, NULL);
}

enum rushmore_status rm_show_pixels(CALLER, uint32_t number, const void *rgb,
				    uint16_t width, uint16_t height,
				    const struct rm_view *view)
{
	const struct rm_pixels_args args = { number, (uint32_t)rgb, width,
					     height, *view };

	return ASK(RM_SHOW_PIXELS, &args, NULL);
}

enum rushmore_status rm_read(CALLER, uint32_t number,
			     const struct rm_frame_id *frame, size_t offset,
			     void *out, size_t size)
{
	const struct rm_data_args args = { number, *frame, offset,
					   (uint32_t)out, size };

	return ASK(RM_READ_DATA, &args, NULL);
}

void rm_flip(void)
{
	ask(RM_FLIP, "", 0, NULL, NULL, 0);
}

void rm_sync(void)
{
	ask(RM_SYNC, "", 0, NULL, NULL, 0);
}
