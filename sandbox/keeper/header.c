// SPDX-License-Identifier: BSD-2-Clause
/* Whether a content header makes sense. The display core counts on this. */
#include "tasks.h"

static bool in_range(size_t value, size_t limit)
{
	return value >= 1 && value <= limit;
}

static bool has_good_size(const struct rm_content_header *header)
{
	return in_range(header->width, RM_CONTENT_MAX_SIDE) &&
	       in_range(header->height, RM_CONTENT_MAX_SIDE) &&
	       in_range(header->frame_count, RM_CONTENT_MAX_FRAMES) &&
	       in_range(rm_frame_size(header), RM_CONTENT_MAX_FRAME_SIZE);
}

static bool has_good_window(const struct rm_content_header *header)
{
	if (header->format == RM_FORMAT_GREY8 && header->window_high > 255)
		return false;
	if (header->format == RM_FORMAT_GREY8 ||
	    header->format == RM_FORMAT_GREY16)
		return header->window_low < header->window_high;
	return !header->window_low && !header->window_high;
}

static bool is_consistent(const struct rm_content_header *header)
{
	bool pairs = header->format == RM_FORMAT_PAIRS;

	return pairs == (header->cipher == RM_CIPHER_VISUAL) &&
	       !(pairs && header->height % 2) && has_good_window(header) &&
	       header->slice_count &&
	       header->frame_count % header->slice_count == 0 &&
	       (!header->file_size || header->format == RM_FORMAT_FILE) &&
	       !(header->flags & ~(pairs ? 0 : RM_CONTENT_READABLE));
}

enum rushmore_status keeper_check_header(const struct rm_content_header *header)
{
	if (header->magic != RM_CONTENT_MAGIC)
		return RUSHMORE_E_NOT_SEALED;
	if (header->version != RM_CONTENT_VERSION ||
	    !in_range(header->cipher, RM_CIPHER_VISUAL) ||
	    !rm_row_size(header->format, 1))
		return RUSHMORE_E_UNKNOWN_FORMAT;
	if (!has_good_size(header))
		return RUSHMORE_E_BAD_SIZE;
	return is_consistent(header) ? RUSHMORE_OK : RUSHMORE_E_BAD_HEADER;
}
