// SPDX-License-Identifier: BSD-2-Clause
/* Has the user pick their own pictures from nine, which are an item's frames. */
#include "../challenge/challenge.h"

#define SIDE 3
#define TILES (SIDE * SIDE)
#define TILE 160
#define PITCH 184
#define GRID_X 580
#define GRID_Y 168

#define CONFIRM_BUTTON ((struct box){ ENTRY.x, ENTRY.y + 20, ENTRY.width, 56 })
#define TALLY ((struct box){ ENTRY.x, ENTRY.y + 84, ENTRY.width, 32 })

static struct box tile(int cell)
{
	return (struct box){ GRID_X + cell % SIDE * PITCH,
			     GRID_Y + cell / SIDE * PITCH, TILE, TILE };
}

/* A new surface shows frame 0, so each finds its frame behind the first. */
static enum rushmore_status show(struct challenge *challenge)
{
	enum rushmore_status status = RUSHMORE_OK;

	for (int cell = 0; !status && cell < TILES; cell++) {
		struct rushmore_surface **surface = &challenge->surfaces[cell];
		struct rushmore_view view = { GRID_X, GRID_Y, .z = -cell };

		status = rushmore_show(challenge->content, &view, surface);
		if (!status && cell)
			status = rushmore_seek(*surface, (unsigned int)cell);
		if (!status && cell)
			status = rushmore_move(*surface, tile(cell).x,
					       tile(cell).y);
	}
	return status;
}

static void draw(struct challenge *challenge)
{
	struct window *window = &challenge->window;

	for (size_t i = 0; i < challenge->count; i++) {
		struct box chosen = tile(challenge->positions[i]);

		fill_rounded(&window->draft, inset(chosen, -9), 18, TEAL);
		fill_rounded(&window->draft, inset(chosen, -4), 13, CARD);
	}
	draw_button(window, CONFIRM_BUTTON,
		    challenge->count ? PRIMARY : DISABLED, "Confirm");
	draw_text(&window->draft, TALLY,
		  (struct type){ &font_small, DIM_INK, CENTRE }, "%zu chosen",
		  challenge->count);
}

static void toggle(struct challenge *challenge, int cell)
{
	for (size_t i = 0; i < challenge->count; i++) {
		if (challenge->positions[i] == cell) {
			challenge->positions[i] =
				challenge->positions[--challenge->count];
			return;
		}
	}
	challenge->positions[challenge->count++] = cell;
}

static bool touch(struct challenge *challenge)
{
	for (int cell = 0; cell < TILES; cell++)
		if (is_clicked(&challenge->window, tile(cell)))
			toggle(challenge, cell);
	return challenge->count &&
	       is_clicked(&challenge->window, CONFIRM_BUTTON);
}

int main(int argc, char **argv)
{
	static const struct challenge_kind twofactor = {
		.name = "twofactor",
		.icon = ICON_LOCK,
		.title = "Second factor",
		.prompt = "Pick your pictures",
		.advice =
			"Touch each of your own, in any order. They move every time. Go on only if the secure light beside the panel is on.",
		.usage =
			"usage: twofactor --from URL [--once] USER\n\n"
			"Has USER pick their pictures from a shuffled grid from the service.\n"
			"With --once it ends after one try, with status 0 if that was accepted.\n",
		.width = TILE,
		.height = TILE,
		.frame_count = TILES,
		.show = show,
		.draw = draw,
		.touch = touch,
	};

	return run_challenges(&twofactor, argc, argv);
}
