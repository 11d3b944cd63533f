// SPDX-License-Identifier: BSD-2-Clause
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <rushmore/service.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "layout.h"

#define FRAMEBUFFER "/dev/fb0"
#define CHECK_EVERY_SECONDS 0.25

static void check(enum rushmore_status status, const char *what)
{
	if (status == RUSHMORE_E_FILE)
		err(EXIT_FAILURE, "%s: %s", what, rushmore_status_name(status));
	if (status)
		errx(EXIT_FAILURE, "%s: %s: %s", what,
		     rushmore_status_name(status), rushmore_strerror(status));
}

static void check_service(enum rushmore_status status, const char *item)
{
	if (status && *rushmore_service_error())
		errx(EXIT_FAILURE, "%s: %s: %s", item,
		     rushmore_status_name(status), rushmore_service_error());
	check(status, item);
}

static struct rushmore_content *get(const struct options *options,
				    struct rushmore *rm, const char *file)
{
	struct rushmore_content *content;

	if (options->from)
		check_service(rushmore_fetch(rm, options->from, file, &content),
			      file);
	else
		check(rushmore_open(rm, file, &content), file);
	return content;
}

/* An item that another covers has no receipt to give. */
static void send_receipts(const struct options *options,
			  struct rushmore_content *const *contents)
{
	for (size_t i = 0; options->from && i < options->file_count; i++) {
		enum rushmore_status status =
			rushmore_send_receipt(contents[i]);

		if (status != RUSHMORE_E_NOT_SHOWN)
			check_service(status, options->files[i]);
	}
}

/* The corner is one that the secure world has accepted. */
static void write_to_framebuffer(const uint32_t *pixels, int width, int height,
				 struct point corner)
{
	int left = corner.x < 0 ? -corner.x : 0;
	int right = RUSHMORE_PANEL_WIDTH - corner.x;
	size_t size = (size_t)((right < width ? right : width) - left) *
		      sizeof(*pixels);
	int fd = open(FRAMEBUFFER, O_WRONLY);

	if (fd < 0)
		err(EXIT_FAILURE, FRAMEBUFFER);
	for (int row = corner.y < 0 ? -corner.y : 0;
	     row < height && corner.y + row < RUSHMORE_PANEL_HEIGHT; row++) {
		off_t at = (off_t)(corner.y + row) * RUSHMORE_PANEL_WIDTH +
			   corner.x + left;

		if (pwrite(fd, &pixels[row * width + left], size,
			   at * (off_t)sizeof(*pixels)) != (ssize_t)size)
			err(EXIT_FAILURE, FRAMEBUFFER);
	}
	close(fd);
}

static void draw_share(struct rushmore_content *content, unsigned int frame,
		       struct point corner, const char *file)
{
	const struct rushmore_info *info = rushmore_get_info(content);
	uint32_t *pixels =
		calloc((size_t)info->width * info->height, sizeof(*pixels));

	check(pixels ? rushmore_read_share(content, frame, pixels) :
		       RUSHMORE_E_NO_MEMORY,
	      file);
	write_to_framebuffer(pixels, (int)info->width, (int)info->height,
			     corner);
	free(pixels);
}

static struct rushmore_surface *show(const struct options *options,
				     struct rushmore_content *content,
				     struct point corner, const char *file)
{
	struct rushmore_view view = options->view;
	struct rushmore_surface *surface;

	if (options->frame >= rushmore_get_info(content)->frame_count)
		check(RUSHMORE_E_NO_FRAME, file);
	view.x = corner.x;
	view.y = corner.y;
	check(rushmore_show(content, &view, &surface), file);
	if (options->frame)
		check(rushmore_seek(surface, options->frame), file);
	if (rushmore_get_info(content)->format == RUSHMORE_VISUAL)
		draw_share(content, options->frame, corner, file);
	return surface;
}

static void play(const struct options *options,
		 const struct rushmore_content *content,
		 struct rushmore_surface *surface, const char *file)
{
	const struct rushmore_info *info = rushmore_get_info(content);

	if (info->frame_count > 1 && info->format != RUSHMORE_VISUAL &&
	    !options->has_frame)
		check(rushmore_play(surface, options->fps, !options->once),
		      file);
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* False once every grant has ended. A frame that is refused ends the program. */
static bool is_any_up(const struct options *options,
		      struct rushmore_content *const *contents,
		      struct rushmore_surface *const *surfaces)
{
	bool any = false;

	for (size_t i = 0; i < options->file_count; i++) {
		enum rushmore_status error =
			rushmore_get_playback(surfaces[i]).error;

		if (error != RUSHMORE_E_EXPIRED)
			check(error, options->files[i]);
		any |= rushmore_seconds_left(contents[i]) != 0;
	}
	return any;
}

static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
	ending_signal = number;
}

static void hold(const struct options *options,
		 struct rushmore_content *const *contents,
		 struct rushmore_surface *const *surfaces)
{
	double end = now() + options->hold_seconds;
	double left;

	do {
		left = options->hold_seconds < 0 ? CHECK_EVERY_SECONDS :
						   end - now();
		if (left > 0)
			usleep((useconds_t)(1e6 *
					    (left < CHECK_EVERY_SECONDS ?
						     left :
						     CHECK_EVERY_SECONDS)));
		if (!is_any_up(options, contents, surfaces)) {
			puts("expired");
			return;
		}
	} while (left > 0 && !ending_signal);
}

static void print_stats(struct rushmore_surface *surface, const char *file)
{
	struct rushmore_playback playback = rushmore_get_playback(surface);

	printf("%s: %" PRIu64 " shown, %" PRIu64 " dropped\n", file,
	       playback.shown, playback.dropped);
}

int main(int argc, char **argv)
{
	struct rushmore_content *contents[MAX_FILES];
	struct rushmore_surface *surfaces[MAX_FILES];
	struct point corners[MAX_FILES];
	struct options options;
	struct rushmore *rm;

	parse_options(&options, argc, argv);
	check(rushmore_connect(&rm), "no session");
	for (size_t i = 0; i < options.file_count; i++)
		contents[i] = get(&options, rm, options.files[i]);
	lay_out(&options, contents, corners);
	for (size_t i = 0; i < options.file_count; i++)
		surfaces[i] = show(&options, contents[i], corners[i],
				   options.files[i]);
	check(rushmore_sync(rm), "no flip");
	send_receipts(&options, contents);
	for (size_t i = 0; i < options.file_count; i++)
		play(&options, contents[i], surfaces[i], options.files[i]);
	/* The last receipts say how long each item was up. */
	if (options.from) {
		signal(SIGINT, note_signal);
		signal(SIGTERM, note_signal);
	}
	puts("shown");
	fflush(stdout);

	hold(&options, contents, surfaces);
	for (size_t i = 0; options.stats && i < options.file_count; i++)
		print_stats(surfaces[i], options.files[i]);
	rushmore_disconnect(rm);
	if (ending_signal) {
		signal(ending_signal, SIG_DFL);
		raise(ending_signal);
	}
	return EXIT_SUCCESS;
}
