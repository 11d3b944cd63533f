// SPDX-License-Identifier: BSD-2-Clause
#include "viewfinder.h"

#include <sys/param.h>

#define HORIZON (VIEW.y + 380)
#define PANES 8
#define ID_HEIGHT 24
#define MARGIN 4
/* A label moves before what is under it, which must not show meanwhile. */
#define SLACK 8

static void draw_gradient(struct canvas *canvas, struct box box, uint32_t top,
			  uint32_t bottom)
{
	for (int y = 0; y < box.height; y++)
		fill(canvas, (struct box){ box.x, box.y + y, box.width, 1 },
		     BLACK | mix(top, bottom, 256U * y / box.height));
}

/* A hall with a wall of windows. */
static void draw_hall(struct canvas *canvas)
{
	const int pitch = VIEW.width / PANES;
	const int floor = VIEW.y + VIEW.height - HORIZON;

	draw_gradient(canvas, VIEW, 0x10172e, 0x222c4e);
	draw_gradient(canvas, (struct box){ 0, HORIZON, VIEW.width, floor },
		      0x202a4a, 0x0d1326);
	for (int i = 0; i < PANES; i++) {
		struct box pane = { i * pitch + 12, VIEW.y + 48, pitch - 24,
				    290 };

		draw_gradient(canvas, pane, 0x1a2a52, 0x35507f);
		fill(canvas, (struct box){ pane.x, pane.y + 88, pane.width, 6 },
		     0xff141c36);
		pane.y = HORIZON + 1;
		pane.height = floor - 1;
		draw_gradient(canvas, pane, 0x283860, 0x0d1326);
	}
}

void viewfinder_open(struct viewfinder *finder, struct window *window)
{
	finder->backdrop = new_canvas();
	draw_hall(&finder->backdrop);
	copy_box(&window->draft, &finder->backdrop, VIEW);
	window_present(window, VIEW);
}

static struct box around(struct box a, struct box b)
{
	int left = MIN(a.x, b.x), top = MIN(a.y, b.y);

	return (struct box){ left, top,
			     MAX(a.x + a.width, b.x + b.width) - left,
			     MAX(a.y + a.height, b.y + b.height) - top };
}

/* A box in tenths of the face's width and height, from its top left corner. */
static struct box part_of(struct box face, int x, int y, int width, int height)
{
	return (struct box){ face.x + face.width * x / 10,
			     face.y + face.height * y / 10,
			     face.width * width / 10,
			     face.height * height / 10 };
}

static struct box body_of(struct box face)
{
	return part_of(face, -5, 0, 20, 62);
}

static struct box id_box(struct box face)
{
	return (struct box){ face.x, face.y - ID_HEIGHT - MARGIN,
			     MAX(face.width, 120), ID_HEIGHT };
}

static uint32_t coat_of(const char *id)
{
	static const uint32_t coats[] = { 0xff44558a, 0xff5a4c86, 0xff35687c,
					  0xff75506e, 0xff4d6088 };
	unsigned int sum = 0;

	while (*id)
		sum = 3 * sum + (unsigned char)*id++;
	return coats[sum % (sizeof(coats) / sizeof(coats[0]))];
}

static void draw_figure(struct canvas *canvas, struct box face, uint32_t coat)
{
	uint32_t skin = BLACK | mix(coat, INK, 130);
	uint32_t sleeve = BLACK | mix(coat, NIGHT, 50);
	uint32_t trousers = BLACK | mix(coat, NIGHT, 140);
	int round = face.width / 2;

	fill_rounded(canvas, part_of(face, -4, 59, 18, 3), round, 0x50000000);
	fill_rounded(canvas, part_of(face, -1, 30, 5, 31), round / 3, trousers);
	fill_rounded(canvas, part_of(face, 6, 30, 5, 31), round / 3, trousers);
	fill_rounded(canvas, part_of(face, -5, 14, 5, 20), round, sleeve);
	fill_rounded(canvas, part_of(face, 10, 14, 5, 20), round, sleeve);
	fill_rounded(canvas, part_of(face, -5, 11, 20, 10), round, sleeve);
	fill(canvas, part_of(face, 3, 7, 4, 5), BLACK | mix(coat, skin, 150));
	fill_rounded(canvas, part_of(face, -2, 11, 14, 26), round / 2, coat);
	fill_rounded(canvas, part_of(face, 1, 1, 8, 8), round, skin);
}

static void draw_brackets(struct canvas *canvas, struct box box,
			  uint32_t colour)
{
	const int arm = MIN(box.width, box.height) / 4, weight = 3;

	for (int corner = 0; corner < 4; corner++) {
		int across = corner & 1, down = corner >> 1;

		fill(canvas,
		     (struct box){ box.x + across * (box.width - arm),
				   box.y + down * (box.height - weight), arm,
				   weight },
		     colour);
		fill(canvas,
		     (struct box){ box.x + across * (box.width - weight),
				   box.y + down * (box.height - arm), weight,
				   arm },
		     colour);
	}
}

static void draw_marks(struct canvas *canvas, const struct face *face)
{
	draw_brackets(canvas, face->box, face->muted ? DIM_INK : INK);
	if (face->id[0])
		draw_text(canvas, id_box(face->box),
			  (struct type){ &font_small, INK, LEFT }, "ID %s",
			  face->id);
	if (face->label != NO_LABEL) {
		fill_rounded(canvas, inset(face->label_box, SLACK), SLACK,
			     NIGHT);
		draw_icon(canvas, ICON_LOCK, centre_of(face->label_box), 18,
			  DIM_INK);
	}
}

static struct box extent_of(const struct face *face)
{
	struct box box = around(id_box(face->box), body_of(face->box));

	if (face->label != NO_LABEL)
		box = around(box, face->label_box);
	return overlap(inset(box, -MARGIN), VIEW);
}

void viewfinder_draw(struct viewfinder *finder, struct window *window,
		     const struct crowd *crowd)
{
	struct canvas view = { window->draft.pixels, VIEW };

	for (size_t i = 0; i < finder->drawn_count; i++)
		copy_box(&view, &finder->backdrop, finder->drawn[i]);
	for (size_t i = 0; i < crowd->count; i++)
		draw_figure(&view, crowd->faces[i].box,
			    coat_of(crowd->faces[i].id));
	for (size_t i = 0; i < crowd->count; i++)
		draw_marks(&view, &crowd->faces[i]);

	for (size_t i = 0; i < finder->drawn_count; i++)
		window_present(window, finder->drawn[i]);
	finder->drawn_count = crowd->count;
	for (size_t i = 0; i < crowd->count; i++) {
		finder->drawn[i] = extent_of(&crowd->faces[i]);
		window_present(window, finder->drawn[i]);
	}
}
