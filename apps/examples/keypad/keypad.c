// SPDX-License-Identifier: BSD-2-Clause
/* Takes a PIN on a pad whose digits only the service and the user know. */
#include "../challenge/challenge.h"

#define COLUMNS 3
#define ROWS 4
#define KEY_WIDTH 144
#define KEY_HEIGHT 132
#define PAD ((struct box){ 660, 168, COLUMNS * KEY_WIDTH, ROWS * KEY_HEIGHT })

/* The only keys that stay where they are. */
#define DELETE_KEY 9
#define ENTER_KEY 11

#define SHORTEST_PIN 4
#define DOT_PITCH 27

static struct box key(int cell)
{
	return (struct box){ PAD.x + cell % COLUMNS * KEY_WIDTH,
			     PAD.y + cell / COLUMNS * KEY_HEIGHT, KEY_WIDTH,
			     KEY_HEIGHT };
}

static enum rushmore_status show(struct challenge *challenge)
{
	const struct rushmore_view view = { .x = PAD.x, .y = PAD.y };

	return rushmore_show(challenge->content, &view, challenge->surfaces);
}

static void draw(struct challenge *challenge)
{
	struct canvas *canvas = &challenge->window.draft;
	struct box field = { ENTRY.x, ENTRY.y + 20, ENTRY.width, 68 };
	struct point dot = { (float)field.x + 29, centre_of(field).y };

	fill_rounded(canvas, field, 12, NIGHT);
	for (size_t i = 0; i < challenge->count || i < SHORTEST_PIN; i++) {
		draw_disc(canvas, dot, 14, i < challenge->count ? INK : RAISED);
		dot.x += DOT_PITCH;
	}
}

static bool touch(struct challenge *challenge)
{
	for (int cell = 0; cell < COLUMNS * ROWS; cell++) {
		if (!is_clicked(&challenge->window, key(cell)))
			continue;
		if (cell == ENTER_KEY)
			return challenge->count >= SHORTEST_PIN;
		if (cell == DELETE_KEY)
			challenge->count -= challenge->count > 0;
		else if (challenge->count < MAX_POSITIONS)
			challenge->positions[challenge->count++] = cell;
	}
	return false;
}

int main(int argc, char **argv)
{
	const struct challenge_kind keypad = {
		.name = "keypad",
		.icon = ICON_GRID,
		.title = "Keypad",
		.prompt = "Enter your PIN",
		.advice =
			"The keys move every time. Go on only if the secure light beside the panel is on.",
		.usage =
			"usage: keypad --from URL [--once] USER\n\n"
			"Takes USER's PIN on a shuffled pad from the service.\n"
			"With --once it ends after one try, with status 0 if that was accepted.\n",
		.width = PAD.width,
		.height = PAD.height,
		.frame_count = 1,
		.show = show,
		.draw = draw,
		.touch = touch,
	};

	return run_challenges(&keypad, argc, argv);
}
