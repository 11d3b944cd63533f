// SPDX-License-Identifier: BSD-2-Clause
/*
 * Turns a surface's picture into overlay pixels. The overlay has an alpha
 * channel and no colour key, so no value in a picture is transparent.
 */
#include "paint.h"

#include <hal/simd.h>
#include <trust/memory.h>

#define OPAQUE 0xff000000U
#define GREY(level) ((level)*0x010101U)

#define ALWAYS_INLINE inline __attribute__((always_inline))

typedef void converter(uint32_t *to, const uint8_t *from, size_t count);

struct tone {
	uint32_t low, span;
	/* This core cannot divide. These do so exactly, for any n < 2^24. */
	uint32_t reciprocal, shift;
	bool grey;
	uint32_t mask; /* XORed in: the alpha, and any inversion */
};

/* Where a picture's pixel lies, by its column and row once it is turned. */
struct walk {
	const uint8_t *origin;
	ptrdiff_t per_column, per_row;
};

static struct tone tone_of(const struct core_surface *surface)
{
	const struct rm_view *view = &surface->view;
	uint32_t low = view->window_high ? view->window_low :
					   surface->front.window_low;
	uint32_t high = view->window_high ? view->window_high :
					    surface->front.window_high;
	uint32_t span = high ? high - low : 255;
	uint32_t shift = 32 - (uint32_t)__builtin_clz(span);

	return (struct tone){
		.low = low,
		.span = span,
		.reciprocal =
			(uint32_t)(((1ULL << (24 + shift)) + span - 1) / span),
		.shift = shift,
		.grey = view->flags & RM_VIEW_GREY,
		.mask = OPAQUE | (view->flags & RM_VIEW_INVERT ? GREY(255) : 0),
	};
}

static ALWAYS_INLINE uint32_t level(const struct tone *tone, uint32_t value)
{
	value = value > tone->low ? value - tone->low : 0;
	value = HAL_MIN(value, tone->span) * 255 + tone->span / 2;
	return (uint32_t)((uint64_t)(value << 8) * tone->reciprocal >> 32) >>
	       tone->shift;
}

static ALWAYS_INLINE uint32_t colour(const struct tone *tone, uint32_t red,
				     uint32_t green, uint32_t blue)
{
	/* The weights are those of ITU-R BT.601. */
	if (tone->grey)
		return GREY(level(
			tone, (77 * red + 150 * green + 29 * blue + 128) >> 8));
	if (tone->span == 255)
		return red << 16 | green << 8 | blue;
	return level(tone, red) << 16 | level(tone, green) << 8 |
	       level(tone, blue);
}

static ALWAYS_INLINE uint32_t shade(const struct tone *tone,
				    unsigned int format, const uint8_t *pixel)
{
	uint32_t red, green, blue;

	switch (format) {
	case RM_FORMAT_GREY8:
		return GREY(level(tone, pixel[0]));
	case RM_FORMAT_GREY16:
		return GREY(level(tone, pixel[0] | pixel[1] << 8));
	case RM_FORMAT_RGB888:
		return colour(tone, pixel[0], pixel[1], pixel[2]);
	default:
		red = pixel[1] >> 3;
		green = (pixel[1] & 7) << 3 | pixel[0] >> 5;
		blue = pixel[0] & 31;
		return colour(tone, red << 3 | red >> 2,
			      green << 2 | green >> 4, blue << 3 | blue >> 2);
	}
}

static struct walk walk_of(const struct core_surface *surface)
{
	const struct core_picture *picture = &surface->front;
	ptrdiff_t right = (ptrdiff_t)rm_row_size(picture->format, 1);
	ptrdiff_t columns = picture->width;
	ptrdiff_t rows = picture->height;
	struct walk walk = { picture->bytes, right, right * columns };

	if (surface->view.flags & RM_VIEW_MIRROR) {
		walk.origin += (columns - 1) * walk.per_column;
		walk.per_column = -walk.per_column;
	}
	/* Each turn brings the bottom left corner to the top left. */
	for (unsigned int i = 0; i < surface->view.quarter_turns; i++) {
		ptrdiff_t old_rows = rows;

		walk = (struct walk){ walk.origin + (rows - 1) * walk.per_row,
				      -walk.per_row, walk.per_column };
		rows = columns;
		columns = old_rows;
	}
	return walk;
}

static ALWAYS_INLINE void shade_as(unsigned int format, struct tone tone,
				   uint32_t *to, size_t count,
				   const uint8_t *from, ptrdiff_t step)
{
	for (ptrdiff_t at = 0; count--; at += step)
		*to++ = shade(&tone, format, from + at) ^ tone.mask;
}

/* Each format gets a loop of its own, with no test of the format inside. */
static void shade_run(unsigned int format, struct tone tone, uint32_t *to,
		      size_t count, const uint8_t *from, ptrdiff_t step)
{
	if (format == RM_FORMAT_GREY8)
		shade_as(RM_FORMAT_GREY8, tone, to, count, from, step);
	else if (format == RM_FORMAT_GREY16)
		shade_as(RM_FORMAT_GREY16, tone, to, count, from, step);
	else if (format == RM_FORMAT_RGB888)
		shade_as(RM_FORMAT_RGB888, tone, to, count, from, step);
	else
		shade_as(RM_FORMAT_RGB565, tone, to, count, from, step);
}

/*
 * Repeats each pixel at the start of a row, but for `clipped` copies of the
 * first, until the row is `width` long. From the right, so it works in place.
 */
static void stretch(uint32_t *row, size_t width, size_t zoom, size_t clipped)
{
	size_t source = (clipped + width - 1) / zoom;

	for (; width; source--) {
		size_t start = source ? source * zoom - clipped : 0;
		uint32_t pixel = row[source];

		while (width > start)
			row[--width] = pixel;
	}
}

/* Handles every view. */
static void paint_any(uint32_t *overlay, const struct core_surface *surface,
		      struct core_rect rect)
{
	const struct tone tone = tone_of(surface);
	const struct walk walk = walk_of(surface);
	const int32_t zoom = surface->view.zoom;
	const int32_t clipped = rect.left - surface->view.x;
	const int32_t width = rect.right - rect.left;
	const int32_t count = (clipped % zoom + width - 1) / zoom + 1;
	const uint8_t *left = walk.origin + clipped / zoom * walk.per_column;
	/* Counted, since a division in software costs more than a short row. */
	int32_t row = (rect.top - surface->view.y) / zoom;
	int32_t repeat = (rect.top - surface->view.y) % zoom;

	for (int32_t y = rect.top; y < rect.bottom; y++, repeat++) {
		uint32_t *to = overlay + (size_t)y * RM_PANEL_WIDTH + rect.left;

		if (repeat == zoom) {
			repeat = 0;
			row++;
		} else if (y > rect.top) {
			tr_copy(to, to - RM_PANEL_WIDTH, width * sizeof(*to));
			continue;
		}
		shade_run(surface->front.format, tone, to, count,
			  left + row * walk.per_row, walk.per_column);
		if (zoom > 1)
			stretch(to, width, zoom, clipped % zoom);
	}
}

static void paint_pairs(uint32_t *overlay, const struct core_surface *surface,
			struct core_rect rect)
{
	size_t stride = rm_row_size(RM_FORMAT_PAIRS, surface->front.width);

	for (int32_t y = rect.top; y < rect.bottom; y++) {
		size_t row = (size_t)(y - surface->view.y);
		const uint8_t *bits = surface->front.bytes + row / 2 * stride;

		for (int32_t x = rect.left; x < rect.right; x++) {
			size_t column = (size_t)(x - surface->view.x);
			bool black =
				((bits[column / 8] >> column % 8) ^ row) & 1;

			overlay[y * RM_PANEL_WIDTH + x] = black ? OPAQUE : 0;
		}
	}
}

/* NULL unless NEON can show this view, starting at this column. */
static converter *converter_for(const struct core_surface *surface,
				size_t column)
{
	if (surface->view.zoom != 1 || surface->view.quarter_turns ||
	    surface->view.flags || tone_of(surface).span != 255)
		return NULL;

	switch (surface->front.format) {
	case RM_FORMAT_RGB565:
		return hal_simd_from_rgb565;
	case RM_FORMAT_RGB888:
		return hal_simd_from_rgb888;
	case RM_FORMAT_GREY8:
		return hal_simd_from_grey8;
	case RM_FORMAT_PAIRS:
		return column % 8 ? NULL : hal_simd_from_bits;
	default:
		return NULL;
	}
}

_Static_assert(RM_PANEL_WIDTH * 3 <= HAL_SIMD_CHUNK, "a row fits a section");

static void convert_rows(uint32_t *overlay, const struct core_surface *surface,
			 struct core_rect rect, converter *convert)
{
	const struct core_picture *picture = &surface->front;
	const bool pairs = picture->format == RM_FORMAT_PAIRS;
	const size_t stride = rm_row_size(picture->format, picture->width);
	const size_t count = (size_t)(rect.right - rect.left);
	const uint8_t *left =
		picture->bytes +
		rm_row_size(picture->format,
			    (size_t)(rect.left - surface->view.x));

	for (int32_t y = rect.top; y < rect.bottom; y++) {
		uint32_t *to = overlay + (size_t)y * RM_PANEL_WIDTH + rect.left;
		size_t row = (size_t)(y - surface->view.y);
		const uint8_t *from = left + (row >> pairs) * stride;
		uint32_t section = hal_simd_begin();

		if (pairs && row % 2)
			hal_simd_from_inverse_bits(to, from, count);
		else
			convert(to, from, count);
		hal_simd_end(section);
	}
}

/* paint_any() uses NEON only to repeat a row. */
void core_paint_plainly(uint32_t *overlay, const struct core_surface *surface,
			struct core_rect rect)
{
	if (surface->front.format == RM_FORMAT_PAIRS)
		paint_pairs(overlay, surface, rect);
	else
		paint_any(overlay, surface, rect);
}

void core_paint(uint32_t *overlay, const struct core_surface *surface,
		struct core_rect rect)
{
	converter *convert =
		converter_for(surface, (size_t)(rect.left - surface->view.x));
	struct core_rect whole_groups = rect;

	whole_groups.right -= (rect.right - rect.left) % HAL_SIMD_PIXELS;
	if (convert && !core_rect_is_empty(whole_groups)) {
		convert_rows(overlay, surface, whole_groups, convert);
		rect.left = whole_groups.right;
	}
	if (!core_rect_is_empty(rect))
		core_paint_plainly(overlay, surface, rect);
}
