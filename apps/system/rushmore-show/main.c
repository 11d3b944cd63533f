// SPDX-License-Identifier: BSD-2-Clause
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <rushmore/service.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "layout.h"
#include "painted.h"

#define FRAMEBUFFER "/dev/fb0"
#define CHECK_EVERY_SECONDS 0.25
/* An app that has read a study is ended with its grant, so it leaves a little before. */
#define LAST_SECONDS 0.5

struct picture {
	const char *file;
	struct rushmore_content *content;
	struct rushmore_surface *surface;
	struct painted painted;
};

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

/* The secure world paints the frames, unless they cannot give the view that is asked for. */
static enum rushmore_part part_for(const struct options *options)
{
	const struct rushmore_view *view = &options->view;

	if (options->has_window)
		return RUSHMORE_STUDY_IF_RESCALED;
	return view->zoom > 1 || view->rotation || view->mirror ||
			       view->invert ?
		       RUSHMORE_STUDY_IF_CAPTIONED :
		       RUSHMORE_FRAMES;
}

/* Returns its size on the panel. */
static struct point get(const struct options *options, struct rushmore *rm,
			struct picture *picture)
{
	const char *file = picture->file;
	const int zoom = (int)MIN(MAX(options->view.zoom, 1), 16);
	const struct rushmore_info *info;
	struct point size;

	if (options->from)
		check_service(rushmore_fetch_part(rm, options->from, file,
						  part_for(options),
						  &picture->content),
			      file);
	else
		check(rushmore_open_part(rm, file, part_for(options),
					 &picture->content),
		      file);
	info = rushmore_get_info(picture->content);
	if (info->is_study) {
		check_service(painted_open(&picture->painted, options,
					   picture->content),
			      file);
		return picture->painted.size;
	}
	size = (struct point){ (int)info->width * zoom,
			       (int)info->height * zoom };
	return options->view.rotation % 180 ? (struct point){ size.y, size.x } :
					      size;
}

/* An item that another covers has no receipt to give, and only the last study has a link left. */
static void send_receipt(const struct picture *picture)
{
	uint8_t reply[RUSHMORE_MESSAGE_SIZE];
	const enum rushmore_status status =
		picture->painted.study ?
			rushmore_tell(picture->content, "", 0, reply) :
			rushmore_send_receipt(picture->content);

	if (status != RUSHMORE_E_NOT_SHOWN && status != RUSHMORE_E_NO_HANDSHAKE)
		check_service(status, picture->file);
}

/* The corner is one that the secure world has accepted. */
static void write_to_framebuffer(const uint32_t *pixels, int width, int height,
				 struct point corner)
{
	int left = corner.x < 0 ? -corner.x : 0;
	int right = RUSHMORE_PANEL_WIDTH - corner.x;
	size_t size = (size_t)((right < width ? right : width) - left) *
		      sizeof(*pixels);
	int fd = open(FRAMEBUFFER, O_WRONLY | RUSHMORE_O_AS_IT_IS);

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

static bool is_stored_value(double value)
{
	return value >= 0 && value <= UINT16_MAX && value == floor(value);
}

static struct rushmore_surface *show_frames(const struct options *options,
					    struct rushmore_content *content,
					    struct point corner,
					    const char *file)
{
	struct rushmore_view view = options->view;
	struct rushmore_surface *surface;

	if (options->frame >= rushmore_get_info(content)->frame_count)
		check(RUSHMORE_E_NO_FRAME, file);
	if (!is_stored_value(options->window_low) ||
	    !is_stored_value(options->window_high))
		errx(EXIT_FAILURE,
		     "%s: E_BAD_VIEW: it has no real units, so its window is in whole stored values, from 0 to 65535",
		     file);
	view.window_low = (unsigned int)options->window_low;
	view.window_high = (unsigned int)options->window_high;
	view.x = corner.x;
	view.y = corner.y;
	check(rushmore_show(content, &view, &surface), file);
	if (options->frame)
		check(rushmore_seek(surface, options->frame), file);
	if (rushmore_get_info(content)->format == RUSHMORE_VISUAL)
		draw_share(content, options->frame, corner, file);
	return surface;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void show(const struct options *options, struct rushmore *rm,
		 struct picture *picture, struct point corner)
{
	if (picture->painted.study)
		check_service(painted_show(&picture->painted, rm, corner),
			      picture->file);
	else
		picture->surface = show_frames(options, picture->content,
					       corner, picture->file);
}

static void play(const struct options *options, struct picture *picture)
{
	const struct rushmore_info *info = rushmore_get_info(picture->content);

	if (picture->painted.study)
		check(painted_play(&picture->painted, now()), picture->file);
	else if (info->frame_count > 1 && info->format != RUSHMORE_VISUAL)
		check(rushmore_play(picture->surface, options->fps,
				    !options->once),
		      picture->file);
}

static struct rushmore_playback playback_of(const struct picture *picture)
{
	return picture->painted.study ? picture->painted.playback :
					rushmore_get_playback(picture->surface);
}

/* False once every grant has ended, or any study's. A frame that is refused ends the program. */
static bool is_any_up(const struct options *options,
		      const struct picture *pictures)
{
	bool any = false;

	for (size_t i = 0; i < options->file_count; i++) {
		const enum rushmore_status error =
			playback_of(&pictures[i]).error;
		const double left = rushmore_seconds_left(pictures[i].content);

		if (error != RUSHMORE_E_EXPIRED)
			check(error, pictures[i].file);
		if (pictures[i].painted.study && left >= 0 &&
		    left < LAST_SECONDS)
			return false;
		any |= left != 0;
	}
	return any;
}

/* Returns when the next frame that this app paints is due. */
static double advance(const struct options *options, struct picture *pictures)
{
	double due = INFINITY;

	for (size_t i = 0; i < options->file_count; i++) {
		struct painted *painted = &pictures[i].painted;

		if (painted->playback.playing)
			check_service(painted_advance(painted, now()),
				      pictures[i].file);
		if (painted->playback.playing)
			due = fmin(due, painted->due);
	}
	return due;
}

static volatile sig_atomic_t ending_signal;

static void note_signal(int number)
{
	ending_signal = number;
}

static void hold(const struct options *options, struct picture *pictures)
{
	const double end = options->hold_seconds < 0 ?
				   INFINITY :
				   now() + options->hold_seconds;

	do {
		const double left =
			fmin(advance(options, pictures), end) - now();

		if (left > 0)
			usleep((useconds_t)(1e6 *
					    fmin(left, CHECK_EVERY_SECONDS)));
		if (!is_any_up(options, pictures)) {
			puts("expired");
			return;
		}
	} while (now() < end && !ending_signal);
}

static void print_stats(const struct picture *picture)
{
	struct rushmore_playback playback = playback_of(picture);

	printf("%s: %" PRIu64 " shown, %" PRIu64 " dropped\n", picture->file,
	       playback.shown, playback.dropped);
}

int main(int argc, char **argv)
{
	static struct picture pictures[MAX_FILES];
	struct point sizes[MAX_FILES], corners[MAX_FILES];
	static struct options options;
	struct rushmore *rm;

	parse_options(&options, argc, argv);
	check(rushmore_connect(&rm), "no session");
	for (size_t i = 0; i < options.file_count; i++) {
		pictures[i].file = options.files[i];
		sizes[i] = get(&options, rm, &pictures[i]);
	}
	lay_out(&options, sizes, corners);
	for (size_t i = 0; i < options.file_count; i++)
		show(&options, rm, &pictures[i], corners[i]);
	check(rushmore_sync(rm), "no flip");
	for (size_t i = 0; options.from && i < options.file_count; i++)
		send_receipt(&pictures[i]);
	for (size_t i = 0; !options.has_frame && i < options.file_count; i++)
		play(&options, &pictures[i]);
	/* The last receipts say how long each item was up. */
	if (options.from) {
		signal(SIGINT, note_signal);
		signal(SIGTERM, note_signal);
	}
	puts("shown");
	fflush(stdout);

	hold(&options, pictures);
	for (size_t i = 0; options.stats && i < options.file_count; i++)
		print_stats(&pictures[i]);
	rushmore_disconnect(rm);
	if (ending_signal) {
		signal(ending_signal, SIG_DFL);
		raise(ending_signal);
	}
	return EXIT_SUCCESS;
}
