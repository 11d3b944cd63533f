// SPDX-License-Identifier: BSD-2-Clause
/* Linux's half of visual cryptography: the ciphertext, as pixels. */
#include <stdlib.h>

#include "content.h"

#define BLACK 0xff000000U
#define WHITE 0xffffffffU

static bool sealed_bit(const uint8_t *sealed, size_t bit)
{
	size_t byte = bit / 8;
	size_t at = byte / RM_STRIPE_SIZE * RM_SEALED_STRIPE_SIZE +
		    sizeof(struct rm_stripe_label) + byte % RM_STRIPE_SIZE;

	return sealed[at] >> bit % 8 & 1;
}

static void draw(uint32_t *pixels, const struct rm_content_header *header,
		 const uint8_t *sealed)
{
	size_t row_bits = 8 * rm_row_size(RM_FORMAT_PAIRS, header->width);

	for (size_t y = 0; y < header->height; y++)
		for (size_t x = 0; x < header->width; x++)
			*pixels++ = sealed_bit(sealed, y / 2 * row_bits + x) !=
						    y % 2 ?
					    BLACK :
					    WHITE;
}

enum rushmore_status rushmore_read_share(struct rushmore_content *content,
					 unsigned int frame, uint32_t *pixels)
{
	size_t size = rm_sealed_frame_size(&content->header);
	enum rushmore_status status;
	uint8_t *sealed;

	if (content->header.format != RM_FORMAT_PAIRS)
		return RUSHMORE_E_WRONG_KIND;
	sealed = malloc(size);
	if (!sealed)
		return RUSHMORE_E_NO_MEMORY;
	status = rushmore__read_frame(content, frame, sealed, size);
	if (!status)
		draw(pixels, &content->header, sealed);
	free(sealed);
	return status;
}
