// SPDX-License-Identifier: BSD-2-Clause
#include <math.h>
#include <sys/sysinfo.h>
#include <time.h>

#include "scene.h"

#define TURN 6.2831853f
#define WAVE_STEP 6
#define BARS 12

/* A fraction of a turn clockwise from the top. */
static struct point on_dial(struct box box, float turns, float radius)
{
	struct point centre = centre_of(box);

	return (struct point){ centre.x + radius * sinf(turns * TURN),
			       centre.y - radius * cosf(turns * TURN) };
}

static void draw_dial(struct canvas *canvas, struct box box)
{
	for (int i = 0; i < 60; i++)
		draw_line(canvas, on_dial(box, (float)i / 60, i % 5 ? 86 : 78),
			  on_dial(box, (float)i / 60, 90),
			  i % 5 ? (struct pen){ DIM_INK, 1 } :
				  (struct pen){ INK, 2 });
}

static void draw_hands(struct canvas *canvas, struct box box, float seconds)
{
	struct point centre = centre_of(box);
	struct timespec now;
	float of_day;

	(void)seconds;
	clock_gettime(CLOCK_REALTIME, &now);
	of_day = (float)(now.tv_sec % 43200) + (float)now.tv_nsec / 1e9f;
	draw_line(canvas, centre, on_dial(box, of_day / 43200, 46),
		  (struct pen){ INK, 5 });
	draw_line(canvas, centre, on_dial(box, of_day / 3600, 68),
		  (struct pen){ INK, 3 });
	draw_line(canvas, centre, on_dial(box, of_day / 60, 76),
		  (struct pen){ CORAL, 1.5f });
	draw_line(canvas, centre, centre, (struct pen){ CORAL, 9 });
}

static void draw_grid(struct canvas *canvas, struct box box)
{
	fill_rounded(canvas, box, 8, 0xc0050813);
	for (int y = 24; y < box.height; y += 32)
		for (int x = 24; x < box.width; x += 32)
			fill_rounded(canvas,
				     (struct box){ box.x + x, box.y + y, 2, 2 },
				     0, 0x308fa0c4);
}

static void draw_waves(struct canvas *canvas, struct box box, float seconds)
{
	static const uint32_t colours[] = { VIOLET, BLUE, TEAL };

	for (int wave = 0; wave < 3; wave++) {
		struct point last = { 0 };

		for (int x = WAVE_STEP; x < box.width - 2; x += WAVE_STEP) {
			float along = (float)x / (float)box.width;
			float swell = 4 * along * (1 - along) *
				      (float)box.height / (float)(8 - wave);
			float phase =
				along * TURN * (1.5f + 0.5f * (float)wave) -
				seconds * (float)(wave + 1);
			struct point next = { (float)(box.x + x),
					      centre_of(box).y +
						      swell * sinf(phase) };

			if (x > WAVE_STEP)
				draw_line(canvas, last, next,
					  (struct pen){ colours[wave], 2.5f });
			last = next;
		}
	}
}

static void draw_bars(struct canvas *canvas, struct box box, float seconds)
{
	int pitch = box.width / BARS;

	for (int i = 0; i < BARS; i++) {
		float level = 0.5f +
			      0.25f * sinf(seconds * 2.3f + (float)i * 0.7f) +
			      0.15f * sinf(seconds * 3.7f + (float)i * 1.9f);
		int height = (int)(level * (float)box.height);
		struct box bar = { box.x + 6 + i * pitch,
				   box.y + box.height - height - 4, pitch - 7,
				   height };

		fill_rounded(canvas, bar, 4,
			     0xff000000 | mix(TEAL, VIOLET,
					      (unsigned int)i * 256 / BARS));
	}
}

static void draw_meter(struct canvas *canvas, struct box box, const char *name,
		       float fraction, uint32_t colour)
{
	struct box track = { box.x + 6, box.y + 30, box.width - 12, 8 };
	struct box words = { track.x, box.y, track.width, 30 };

	fraction = fminf(fraction, 1);
	draw_text(canvas, words, (struct type){ &font_small, INK, LEFT }, "%s",
		  name);
	draw_text(canvas, words, (struct type){ &font_small, DIM_INK, RIGHT },
		  "%d%%", (int)(100 * fraction));
	fill_rounded(canvas, track, 4, 0x308fa0c4);
	track.width = 8 + (int)(fraction * (float)(track.width - 8));
	fill_rounded(canvas, track, 4, colour);
}

static void draw_system(struct canvas *canvas, struct box box, float seconds)
{
	struct sysinfo info;

	(void)seconds;
	if (sysinfo(&info))
		return;
	draw_meter(canvas, box, "Load",
		   (float)info.loads[0] / (4 << SI_LOAD_SHIFT), AMBER);
	box.y += 58;
	draw_meter(canvas, box, "Memory",
		   1 - (float)info.freeram / (float)info.totalram, TEAL);
}

static void draw_uptime(struct canvas *canvas, struct box box, float seconds)
{
	unsigned int whole = (unsigned int)seconds;

	draw_text(canvas, box, (struct type){ &font_display, INK, CENTRE },
		  "%02u:%02u:%02u", whole / 3600 % 100, whole / 60 % 60,
		  whole % 60);
}

/* The viewer's middle is the panel's, where rushmore-show puts a picture. */
const struct widget widgets[] = {
	{ "Viewer", { 288, 96, 704, 608 }, draw_grid, draw_waves },
	{ "Clock", { 32, 96, 212, 204 }, draw_dial, draw_hands },
	{ "Uptime", { 32, 368, 212, 48 }, NULL, draw_uptime },
	{ "System", { 1036, 96, 212, 112 }, NULL, draw_system },
	{ "Now playing", { 1036, 276, 212, 140 }, NULL, draw_bars },
};
const size_t widget_count = sizeof(widgets) / sizeof(widgets[0]);
