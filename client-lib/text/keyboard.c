// SPDX-License-Identifier: BSD-2-Clause
/*
 * Each layer is painted once, on a canvas of its own. Every key then costs the same field
 * and the same whole flip, so that Linux cannot tell Shift from a letter.
 */
#include <rushmore/keyboard.h>
#include <rushmore/text.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COLUMNS 12
#define ROWS 5 /* with the field's */
#define GAP 3

#define PAPER 0x151c32
#define FIELD 0x0b1020
#define KEY 0x2f3b60
#define OTHER_KEY 0x1f2845
#define ENTER_KEY 0x3fe0c5
#define INK 0xe8eefc

enum {
	SMALL,
	CAPITAL,
	SIGNS,
	LAYERS
};

/* A key is a run of one character. These stand for the keys that type nothing. */
#define SHIFT "\16"
#define OTHER "\17"
#define DELETE "\b"
#define ENTER "\r"

/* clang-format off */
static const char layouts[LAYERS][ROWS - 1][COLUMNS + 1] = {
	[SMALL] = { "1234567890" DELETE DELETE, "qwertyuiop-@", "asdfghjkl." ENTER ENTER, SHIFT "zxcvbnm  " OTHER OTHER },
	[CAPITAL] = { "1234567890" DELETE DELETE, "QWERTYUIOP-@", "ASDFGHJKL." ENTER ENTER, SHIFT "ZXCVBNM  " OTHER OTHER },
	[SIGNS] = { "1234567890" DELETE DELETE, "!\"#$%&'()*+,", "/:;<=>?[\\]" ENTER ENTER, "^_`{|}~-  " OTHER OTHER },
};
/* clang-format on */

struct rushmore_keyboard {
	struct rushmore_rect box;
	struct rushmore_surface *surface;
	int64_t settles_ns;
	unsigned int layer;
	char held[2]; /* by each finger, or 0 */
	bool is_done;
	char text[RUSHMORE_MAX_PASSWORD + 1];
	uint32_t pixels[];
};

static uint32_t *pixels_of(struct rushmore_keyboard *it, unsigned int layer)
{
	return it->pixels + layer * it->box.width * it->box.height;
}

static struct rushmore_rect cells(const struct rushmore_keyboard *it, int row,
				  int first, int end)
{
	const int x = first * it->box.width / COLUMNS,
		  y = row * it->box.height / ROWS;

	return (struct rushmore_rect){
		x + GAP, y + GAP, end * it->box.width / COLUMNS - x - 2 * GAP,
		(row + 1) * it->box.height / ROWS - y - 2 * GAP
	};
}

static void fill(struct rushmore_keyboard *it, unsigned int layer,
		 struct rushmore_rect rect, uint32_t colour)
{
	for (int y = rect.y; y < rect.y + rect.height; y++)
		for (int x = rect.x; x < rect.x + rect.width; x++)
			pixels_of(it, layer)[y * it->box.width + x] = colour;
}

static enum rushmore_status paint_key(struct rushmore_keyboard *it,
				      unsigned int layer,
				      struct rushmore_rect rect, char key)
{
	const char letter[] = { key, 0 };
	const char *word = key == *SHIFT  ? "Shift" :
			   key == *DELETE ? "Delete" :
			   key == *ENTER  ? "Enter" :
			   key != *OTHER  ? NULL :
			   layer == SIGNS ? "abc" :
					    "#+=";
	const struct rushmore_paragraph label = {
		rect, key == *ENTER ? FIELD : INK, RUSHMORE_CENTRE,
		rect.height * (word ? 30 : 45) / 100, 1
	};

	fill(it, layer, rect,
	     key == *ENTER ? ENTER_KEY :
	     word	   ? OTHER_KEY :
			     KEY);
	return rushmore_paint_paragraph(pixels_of(it, layer), it->box.width,
					it->box.height, &label, word ?: letter);
}

static enum rushmore_status paint_layer(struct rushmore_keyboard *it,
					unsigned int layer)
{
	enum rushmore_status status = RUSHMORE_OK;

	fill(it, layer,
	     (struct rushmore_rect){ 0, 0, it->box.width, it->box.height },
	     PAPER);
	for (int row = 1; row < ROWS; row++) {
		const char *keys = layouts[layer][row - 1];

		for (int first = 0, end = 0; !status && first < COLUMNS;
		     first = end) {
			while (keys[end] == keys[first])
				end++;
			status =
				paint_key(it, layer, cells(it, row, first, end),
					  keys[first]);
		}
	}
	return status;
}

/* Each place for a dot is painted, in one colour or the other. They shrink to fit. */
static struct rushmore_canvas paint_field(struct rushmore_keyboard *it)
{
	const struct rushmore_rect field = cells(it, 0, 0, COLUMNS);
	const int length = (int)strlen(it->text),
		  places = length > 40 ? RUSHMORE_MAX_PASSWORD : 40;
	const int pitch = field.width / (places + 2),
		  side = pitch / 2 < field.height ? pitch / 2 : field.height;

	fill(it, it->layer, field, FIELD);
	for (int n = 0; n < places; n++)
		fill(it, it->layer,
		     (struct rushmore_rect){
			     field.x + (n + 1) * pitch,
			     field.y + (field.height - side) / 2, side, side },
		     n < length ? INK : FIELD);
	return (struct rushmore_canvas){ pixels_of(it, it->layer),
					 it->box.width, it->box.height };
}

static enum rushmore_status show(struct rushmore_keyboard *it)
{
	const struct rushmore_canvas canvas = paint_field(it);

	return rushmore_draw(it->surface, &canvas, NULL, 0);
}

enum rushmore_status rushmore_add_keyboard(struct rushmore *rm,
					   struct rushmore_rect box, int z,
					   struct rushmore_keyboard **keyboard)
{
	const struct rushmore_view view = { .x = box.x, .y = box.y, .z = z };
	enum rushmore_status status = RUSHMORE_OK;
	struct rushmore_canvas canvas;
	struct rushmore_keyboard *it;
	struct timespec now;

	*keyboard = NULL;
	if (box.width < 480 || box.height < 240 || box.x < 0 || box.y < 0 ||
	    box.width > RUSHMORE_PANEL_WIDTH - box.x ||
	    box.height > RUSHMORE_PANEL_HEIGHT - box.y)
		return RUSHMORE_E_BAD_ARGUMENT;
	it = calloc(1, sizeof(*it) + LAYERS * sizeof(*it->pixels) * box.width *
					     box.height);
	if (!it)
		return RUSHMORE_E_NO_MEMORY;
	it->box = box;
	for (unsigned int layer = 0; !status && layer < LAYERS; layer++)
		status = paint_layer(it, layer);
	canvas = paint_field(it);
	status = status ?:
			  rushmore_show_canvas(rm, &canvas, &view, &it->surface);
	clock_gettime(CLOCK_MONOTONIC, &now);
	it->settles_ns = now.tv_sec * 1000000000LL + now.tv_nsec +
			 RUSHMORE_SETTLE_MS * 1000000LL;
	if (status)
		free(it);
	else
		*keyboard = it;
	return status;
}

static char key_at(const struct rushmore_keyboard *it, struct rushmore_point at)
{
	const int x = at.x - it->box.x, y = at.y - it->box.y,
		  row = y * ROWS / it->box.height;

	if (x < 0 || x >= it->box.width || row < 1 || row >= ROWS)
		return 0;
	return layouts[it->layer][row - 1][x * COLUMNS / it->box.width];
}

static bool type(struct rushmore_keyboard *it, char key)
{
	const size_t length = strlen(it->text);

	if (key == *SHIFT) {
		it->layer = it->layer == CAPITAL ? SMALL : CAPITAL;
	} else if (key == *OTHER) {
		it->layer = it->layer == SIGNS ? SMALL : SIGNS;
	} else if (key == *ENTER) {
		it->is_done = true;
	} else if (key == *DELETE) {
		it->text[length ? length - 1 : 0] = 0;
	} else if (length < RUSHMORE_MAX_PASSWORD) {
		it->text[length] = key;
		it->layer = it->layer == CAPITAL ? SMALL : it->layer;
	} else {
		return false;
	}
	return true;
}

enum rushmore_status rushmore_keyboard_touch(struct rushmore_keyboard *it,
					     const struct rushmore_touch *touch)
{
	char *held = &it->held[touch->finger & 1];
	const char key = key_at(it, touch->at), was_held = *held;

	if (touch->phase == RUSHMORE_TOUCH_CANCEL)
		it->held[0] = it->held[1] = 0;
	if (touch->phase == RUSHMORE_TOUCH_DOWN)
		*held = touch->is_private && touch->time_ns >= it->settles_ns ?
				key :
				'\0';
	if (touch->phase != RUSHMORE_TOUCH_UP)
		return RUSHMORE_OK;
	*held = 0;
	if (!key || key != was_held || it->is_done)
		return RUSHMORE_OK;
	return type(it, key) ? show(it) : RUSHMORE_E_BAD_TEXT;
}

bool rushmore_keyboard_is_done(const struct rushmore_keyboard *keyboard)
{
	return keyboard->is_done;
}

const char *rushmore_keyboard_text(const struct rushmore_keyboard *keyboard)
{
	return keyboard->text;
}

enum rushmore_status rushmore_keyboard_clear(struct rushmore_keyboard *keyboard)
{
	explicit_bzero(keyboard->text, sizeof(keyboard->text));
	keyboard->is_done = false;
	keyboard->layer = SMALL;
	return show(keyboard);
}

void rushmore_keyboard_free(struct rushmore_keyboard *keyboard)
{
	if (!keyboard)
		return;
	rushmore_remove(keyboard->surface);
	explicit_bzero(keyboard, sizeof(*keyboard));
	free(keyboard);
}
