// SPDX-License-Identifier: BSD-2-Clause
/* Does what each argument says to a canvas or a text, prints each status, and stays. */
#include <rushmore/text.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "cases.h"

#define MOST_DAMAGE 64

static struct rushmore *rm;
static struct rushmore_surface *surface;
static struct rushmore_text *text;
static struct rushmore_canvas canvas;
static uint32_t *pixels;
static struct rushmore_rect damage[MOST_DAMAGE];
static size_t damage_count;

/* test_drawing.py has the same formula. The top byte must be ignored. */
static void paint(struct rushmore_rect rect, uint32_t seed)
{
	for (int y = rect.y; y < rect.y + rect.height; y++)
		for (int x = rect.x; x < rect.x + rect.width; x++)
			pixels[y * canvas.width + x] =
				(y * 4099U + x + seed) * 0x9e3779b9U;
}

/* It starts a word into a page, so that no row is aligned. */
static void allocate(const int *size, int type)
{
	pixels = mmap(NULL, (size[0] * size[1] + 1) * sizeof(*pixels),
		      PROT_READ | PROT_WRITE, type | MAP_ANONYMOUS, -1, 0);
	CHECK(pixels != MAP_FAILED);
	canvas = (struct rushmore_canvas){ ++pixels, size[0], size[1] };
}

static enum rushmore_status show_file(const char *path)
{
	struct rushmore_content *content;

	return rushmore_open(rm, path, &content) ?:
		       rushmore_replace(surface, content, NULL);
}

static enum rushmore_status obey(const char *verb, const int *n,
				 const char *words)
{
	const struct rushmore_rect rect = { n[0], n[1], n[2], n[3] };
	const struct rushmore_view view = { .x = n[0],
					    .y = n[1],
					    .zoom = n[2] };
	const struct rushmore_text_style style = { rect, 0xffffff, 0x204060,
						   n[4], 1 };
	size_t count = damage_count;

	if (!strcmp(verb, "new") || !strcmp(verb, "shared"))
		allocate(n, *verb == 'n' ? MAP_PRIVATE : MAP_SHARED);
	else if (!strcmp(verb, "paint"))
		paint(rect, n[4]);
	else if (!strcmp(verb, "damage"))
		damage[damage_count++] = rect;
	else if (!strcmp(verb, "show"))
		return rushmore_show_canvas(rm, &canvas, &view, &surface);
	else if (!strcmp(verb, "draw"))
		return damage_count = 0,
		       rushmore_draw(surface, &canvas, damage, count);
	else if (!strcmp(verb, "move"))
		return rushmore_move(surface, n[0], n[1]);
	else if (!strcmp(verb, "play"))
		return rushmore_play(surface, 0, true);
	else if (!strcmp(verb, "seek"))
		return rushmore_seek(surface, 0);
	else if (!strcmp(verb, "file"))
		return show_file(words);
	else if (!strcmp(verb, "fork"))
		CHECK(!system("true") && (fork() || (_exit(0), 0)));
	else if (!strcmp(verb, "label"))
		return rushmore_add_text(rm, &style, &text);
	else if (!strcmp(verb, "text"))
		return rushmore_text_set(text, "%s", words);
	else
		errx(2, "no such verb: %s", verb);
	return RUSHMORE_OK;
}

int main(int argc, char **argv)
{
	CHECK(!rushmore_connect(&rm));
	for (int i = 1; i < argc; i++) {
		const char *verb = strsep(&argv[i], " "),
			   *words = argv[i] ?: "";
		char *rest = (char *)words;
		int numbers[5];

		for (int n = 0; n < 5; n++)
			numbers[n] = (int)strtol(rest, &rest, 10);
		puts(rushmore_status_name(obey(verb, numbers, words)));
	}
	CHECK(!rushmore_sync(rm) && puts("done") >= 0 && !fflush(stdout));
	pause();
}
