// SPDX-License-Identifier: BSD-2-Clause
#include "controls.h"

#include <sys/param.h>

#define BUTTON_RADIUS 10
#define KNOB 20
#define TRACK 4
#define ROOM_FOR_WORDS 260

int clamp(int value, int least, int most)
{
	return value < least ? least : value > most ? most : value;
}

void draw_card(struct window *window, struct box box, uint32_t colour)
{
	fill(&window->draft, box, NIGHT);
	fill_rounded(&window->draft, box, CARD_RADIUS, colour);
}

/* Returns the colour for what goes on it. */
static uint32_t draw_face(struct window *window, struct box box,
			  enum emphasis emphasis)
{
	bool pressed = emphasis != DISABLED && is_dragged(window, box);
	uint32_t plain = pressed ? PRESSED : RAISED;
	uint32_t primary = pressed ? INK : TEAL;

	fill_rounded(&window->draft, box, BUTTON_RADIUS,
		     emphasis == PRIMARY ? primary : plain);
	return emphasis == PRIMARY ? NIGHT :
	       emphasis == PLAIN   ? INK :
				     FAINT_INK;
}

void draw_button(struct window *window, struct box box, enum emphasis emphasis,
		 const char *label)
{
	uint32_t ink = draw_face(window, box, emphasis);

	draw_text(&window->draft, inset(box, 4),
		  (struct type){ &font_strong, ink, CENTRE }, "%s", label);
}

void draw_icon_button(struct window *window, struct box box,
		      enum emphasis emphasis, enum icon icon)
{
	uint32_t ink = draw_face(window, box, emphasis);

	draw_icon(&window->draft, icon, centre_of(box),
		  0.38f * (float)box.height, ink);
}

static struct box track_of(struct slider slider)
{
	return (struct box){ slider.box.x + KNOB / 2,
			     slider.box.y + (slider.box.height - TRACK) / 2,
			     slider.box.width - KNOB, TRACK };
}

void draw_slider(struct window *window, struct slider slider, int value)
{
	struct box track = track_of(slider);
	int span = slider.most - slider.least;
	struct point knob = centre_of(track);

	fill_rounded(&window->draft, track, TRACK / 2, PRESSED);
	if (!span)
		return;
	track.width = track.width * clamp(value - slider.least, 0, span) / span;
	knob.x = (float)(track.x + track.width);
	fill_rounded(&window->draft, track, TRACK / 2, TEAL);
	draw_disc(&window->draft, knob, KNOB - 1,
		  is_dragged(window, slider.box) ? TEAL : INK);
}

int slide(const struct window *window, struct slider slider, int value)
{
	struct box track = track_of(slider);
	int64_t along = clamp(window->touch.at.x - track.x, 0, track.width);

	if (!is_dragged(window, slider.box))
		return value;
	return slider.least +
	       (int)((along * (slider.most - slider.least) + track.width / 2) /
		     track.width);
}

void draw_notice(struct canvas *canvas, struct box box, enum icon icon,
		 uint32_t colour, const char *headline, const char *detail)
{
	struct point centre = centre_of(box);
	int width = MIN(box.width - 32, 520);
	struct box words = { box.x + (box.width - width) / 2, (int)centre.y + 4,
			     width, 32 };

	centre.y -= 52;
	draw_disc(canvas, centre, 76, (colour & 0xffffff) | 0x28000000);
	draw_icon(canvas, icon, centre, 30, colour);
	draw_text(canvas, words, (struct type){ &font_heading, INK, CENTRE },
		  "%s", headline);
	words.y += 38;
	words.height = box.y + box.height - words.y;
	draw_paragraph(canvas, words,
		       (struct type){ &font_body, DIM_INK, CENTRE }, detail);
}

void draw_placeholder(struct canvas *canvas, struct box box)
{
	fill_rounded(canvas, box, CARD_RADIUS, NIGHT);
	if (MIN(box.width, box.height) >= ROOM_FOR_WORDS)
		draw_notice(canvas, box, ICON_LOCK, DIM_INK, "Protected",
			    "Only the panel shows this.");
	else if (MIN(box.width, box.height) >= 40)
		draw_icon(canvas, ICON_LOCK, centre_of(box), 24, FAINT_INK);
}
