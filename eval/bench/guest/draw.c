// SPDX-License-Identifier: BSD-2-Clause
/* What it costs to show an app's own pixels, and to copy them. */
#include <err.h>
#include <rushmore/text.h>
#include <string.h>

#include "measure.h"

#define PIXELS (RUSHMORE_PANEL_WIDTH * RUSHMORE_PANEL_HEIGHT)

static _Alignas(64) uint32_t pixels[PIXELS], copy[PIXELS];
static const struct rushmore_canvas canvas = { pixels, RUSHMORE_PANEL_WIDTH,
					       RUSHMORE_PANEL_HEIGHT };
static struct rushmore *rm;
static struct rushmore_surface *surface;
static struct rushmore_text *text;
static struct rushmore_rect damage;

static void must(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static void copy_pixels(void)
{
	memcpy(copy, pixels, sizeof(copy));
	__asm__ volatile("" : : "r"(copy) : "memory");
}

static void draw(void)
{
	must(rushmore_draw(surface, &canvas, &damage, 1));
}

static void set_text(void)
{
	must(rushmore_text_set(text, "%d bpm", 72));
}

/* Each waits for its flip to land, which is not counted. */
static int64_t cost_of_flip(void (*flip)(void))
{
	int64_t samples[SAMPLES];

	for (int sample = 0; sample < SAMPLES; sample++) {
		must(rushmore_sync(rm));
		samples[sample] = -now_ns();
		flip();
		samples[sample] += now_ns();
	}
	return least(samples);
}

int main(void)
{
	const struct rushmore_text_style style = { { 0, 0, 300, 80 }, .z = 1 };

	memset(pixels, 0x55, sizeof(pixels));
	report("copy", cost_of(copy_pixels, 1));
	must(rushmore_connect(&rm));
	must(rushmore_show_canvas(rm, &canvas, NULL, &surface));
	damage = (struct rushmore_rect){ 0, 0, RUSHMORE_PANEL_WIDTH,
					 RUSHMORE_PANEL_HEIGHT };
	report("1280x800", cost_of_flip(draw));
	damage = (struct rushmore_rect){ 100, 100, 400, 400 };
	report("400x400", cost_of_flip(draw));
	damage = (struct rushmore_rect){ 100, 100, 100, 100 };
	report("100x100", cost_of_flip(draw));
	damage = (struct rushmore_rect){ 100, 100, 16, 16 };
	report("16x16", cost_of_flip(draw));
	must(rushmore_add_text(rm, &style, &text));
	report("text", cost_of_flip(set_text));
	return 0;
}
