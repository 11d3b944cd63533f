// SPDX-License-Identifier: BSD-2-Clause
/*
 * every-call FILE...	puts each picture through every command and every painter
 * every-call TABLE ID...	labels each id, several times, between the marks
 */
#include <abi/commands.h>
#include <err.h>
#include <rushmore.h>
#include <stdio.h>
#include <string.h>

#include "../../eval/bench/guest/measure.h"
#include <rushmore/faces.h>

#define CHECK(call) check(call, #call)

static struct rushmore *rm;
static _Alignas(8) char sealed[1 << 17];
static size_t sealed_size;

static void check(enum rushmore_status status, const char *call)
{
	if (status)
		errx(1, "%s: %s", call, rushmore_status_name(status));
}

static void show(struct rushmore_content *content)
{
	static const struct rushmore_view views[] = {
		{ .x = -3 },
		{ .zoom = 3 },
		{ .rotation = 90, .mirror = true },
		{ .invert = true, .grey = true },
		{ .window_low = 10, .window_high = 200 },
	};
	bool is_visual = rushmore_get_info(content)->format == RUSHMORE_VISUAL;
	struct rushmore_call flip = { RM_DEFAULT_SERVICE_UUID,
				      .command = RM_FLIP };
	struct rushmore_surface *surface, *above;

	CHECK(rushmore_show(content, NULL, &surface));
	for (size_t i = 0; i < (is_visual ? 1 : sizeof(views) / sizeof(*views));
	     i++)
		CHECK(rushmore_set_view(surface, &views[i]));
	CHECK(rushmore_show(content, NULL, &above));
	CHECK(rushmore_invoke(rm, &flip));
	CHECK(rushmore_sync(rm));
	CHECK(rushmore_remove(above));
	CHECK(rushmore_remove(surface));
}

/* The library takes these two steps only for a large frame, on several cores. */
static void show_in_steps(const struct rushmore_info *info)
{
	const size_t skipped = sizeof(struct rm_content_preamble);
	struct rm_decrypt_args decrypt = { .stripe_count = rm_stripe_count(
						   (const void *)sealed) };
	struct rm_display_args display = { .view.zoom = 1 };
	struct rushmore_call calls[] = {
		{ RM_DEFAULT_SERVICE_UUID, RM_DECRYPT, &decrypt,
		  sizeof(decrypt), sealed + skipped,
		  .payload_size = sealed_size - skipped },
		{ RM_DEFAULT_SERVICE_UUID, RM_DISPLAY, &display,
		  .args_size = sizeof(display) },
	};

	memcpy(decrypt.frame.content, info->digest, sizeof(info->digest));
	display.frame = decrypt.frame;
	CHECK(rushmore_invoke(rm, &calls[0]));
	CHECK(rushmore_invoke(rm, &calls[1]));
}

static void ask_faces(uint32_t command, const void *args, size_t size)
{
	struct rushmore_call call = { FACES_UUID, command, args,
				      .args_size = size };

	CHECK(rushmore_invoke(rm, &call));
}

static void label(const struct rushmore_info *table, char **ids)
{
	struct faces_load_args load = { .size = table->width * table->height };
	struct rushmore_call call = { FACES_UUID, FACES_LOAD,
				      &load,	  sizeof(load),
				      sealed,	  .payload_size = sealed_size };

	memcpy(load.table, table->digest, sizeof(load.table));
	CHECK(rushmore_invoke(rm, &call));

	for (; *ids; ids++) {
		struct faces_show_args args = { 0 };

		memcpy(args.table, table->digest, sizeof(args.table));
		snprintf(args.id, sizeof(args.id), "%s", *ids);
		for (int i = 0; i < SAMPLES; i++) {
			CHECK(rushmore_sync(rm));
			mark_start();
			ask_faces(FACES_SHOW, &args, sizeof(args));
			mark_stop();
			ask_faces(FACES_MOVE, &args.place, sizeof(args.place));
			ask_faces(FACES_HIDE, &args.place, sizeof(uint32_t));
		}
	}
}

int main(int argc, char **argv)
{
	CHECK(rushmore_connect(&rm));
	for (int i = 1; i < argc; i++) {
		struct rushmore_content *content;
		FILE *file = fopen(argv[i], "rb");

		if (!file)
			err(1, "%s", argv[i]);
		sealed_size = fread(sealed, 1, sizeof(sealed), file);
		fclose(file);
		CHECK(rushmore_open(rm, argv[i], &content));
		if (rushmore_get_info(content)->format == RUSHMORE_DATA) {
			label(rushmore_get_info(content), argv + i + 1);
			break;
		}
		show(content);
		show_in_steps(rushmore_get_info(content));
		rushmore_close(content);
	}
	rushmore_disconnect(rm);
	return 0;
}
