// SPDX-License-Identifier: BSD-2-Clause
#include "painted.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_ZOOM 16
#define USUAL_SECONDS 0.1

static int band_height(const struct painted *painted)
{
	return rushmore_study_get_info(painted->study)->caption.height;
}

/* It is shrunk to the panel, never enlarged, and then zoomed. */
static enum rushmore_status measure(struct painted *painted)
{
	const struct rushmore_target room = { NULL, RUSHMORE_PANEL_WIDTH,
					      RUSHMORE_PANEL_HEIGHT -
						      band_height(painted),
					      0 };
	const struct rushmore_series *series = painted->series;
	struct rushmore_look *look = &painted->look;
	const enum rushmore_status status =
		rushmore_study_fit(painted->study, look, &room);
	struct rushmore_place one, other;

	look->zoom = fmin(look->zoom, 1) * MAX(painted->options->view.zoom, 1);
	one = rushmore_to_target(series, look, &room,
				 (struct rushmore_place){ 0, 0 });
	other = rushmore_to_target(
		series, look, &room,
		(struct rushmore_place){ series->width, series->height });
	painted->size.x = MAX(
		(int)lround(fabs(other.x - one.x)),
		MAX(rushmore_study_get_info(painted->study)->caption.width, 1));
	painted->size.y = MAX((int)lround(fabs(other.y - one.y)), 1) +
			  band_height(painted);
	return status;
}

enum rushmore_status painted_open(struct painted *painted,
				  const struct options *options,
				  struct rushmore_content *content)
{
	const struct rushmore_view *view = &options->view;

	*painted = (struct painted){
		options, .look = { .frame = options->frame,
				   .rotation = view->rotation,
				   .mirror = view->mirror,
				   .invert = view->invert,
				   .window_low = options->window_low,
				   .window_high = options->window_high }
	};
	if (view->zoom > MAX_ZOOM)
		return RUSHMORE_E_BAD_VIEW;
	return rushmore_study_new(content, &painted->study) ?:
		       rushmore_study_get_series(painted->study, 0, &painted->series) ?:
		       measure(painted);
}

/* The weights are the secure world's. */
static void make_grey(const struct rushmore_target *target)
{
	for (uint32_t *pixel = target->pixels;
	     pixel < target->pixels + target->height * target->stride; pixel++)
		*pixel = 0x010101 * ((77 * (*pixel >> 16 & 0xff) +
				      150 * (*pixel >> 8 & 0xff) +
				      29 * (*pixel & 0xff) + 128) >>
				     8);
}

static struct rushmore_target picture_of(const struct painted *painted)
{
	struct rushmore_target picture = painted->canvas;

	picture.height -= band_height(painted);
	return picture;
}

static enum rushmore_status paint(struct painted *painted,
				  struct rushmore_canvas *canvas)
{
	const struct rushmore_target picture = picture_of(painted);
	const enum rushmore_status status = rushmore_study_paint(
		painted->study, &painted->look, &picture, NULL);

	if (!status && painted->options->view.grey)
		make_grey(&picture);
	*canvas = (struct rushmore_canvas){ picture.pixels, picture.width,
					    painted->canvas.height };
	return status;
}

/* The canvas is only what is on the panel, so that the caption stays in sight. */
enum rushmore_status painted_show(struct painted *painted, struct rushmore *rm,
				  struct point corner)
{
	const struct rushmore_label *caption =
		&rushmore_study_get_info(painted->study)->caption;
	const struct rushmore_view view = { .x = MAX(corner.x, 0),
					    .y = MAX(corner.y, 0) };
	const int64_t width =
		MIN((int64_t)corner.x + painted->size.x, RUSHMORE_PANEL_WIDTH) -
		view.x;
	const int64_t height = MIN((int64_t)corner.y + painted->size.y,
				   RUSHMORE_PANEL_HEIGHT) -
			       view.y;
	const struct rushmore_target whole = {
		NULL, painted->size.x, painted->size.y - caption->height, 0
	};
	struct rushmore_canvas canvas;

	if (width < 1 || height <= caption->height)
		return RUSHMORE_E_BAD_POSITION;
	painted->canvas =
		(struct rushmore_target){ calloc(width * height,
						 sizeof(uint32_t)),
					  (int)width, (int)height, (int)width };
	if (!painted->canvas.pixels)
		return RUSHMORE_E_NO_MEMORY;
	painted->look.centre = rushmore_to_picture(
		painted->series, &painted->look, &whole,
		(struct rushmore_place){
			view.x - corner.x + (double)width / 2,
			view.y - corner.y + picture_of(painted).height / 2.0 });
	rushmore_paint_label(caption, 0xffffff, &painted->canvas,
			     ((int)width - caption->width) / 2,
			     (int)height - caption->height);
	return paint(painted, &canvas) ?:
					 rushmore_show_canvas(rm, &canvas, &view,
							      &painted->surface);
}

static enum rushmore_status add_turn(struct painted *painted)
{
	struct rushmore_image image;
	const enum rushmore_status status = rushmore_study_get_image(
		painted->study, &painted->look, &image);

	painted->due += painted->options->fps ? 1 / painted->options->fps :
			image.duration_us     ? image.duration_us / 1e6 :
						USUAL_SECONDS;
	return status;
}

enum rushmore_status painted_play(struct painted *painted, double now)
{
	painted->playback.playing = painted->series->frame_count > 1;
	painted->due = now;
	return add_turn(painted);
}

enum rushmore_status painted_advance(struct painted *painted, double now)
{
	const unsigned int count = painted->series->frame_count;
	struct rushmore_playback *playback = &painted->playback;
	enum rushmore_status status = RUSHMORE_OK;
	struct rushmore_canvas canvas;
	uint64_t turns = 0;

	for (; playback->playing && painted->due <= now && !status; turns++) {
		painted->look.frame = (painted->look.frame + 1) % count;
		playback->playing = !painted->options->once ||
				    painted->look.frame + 1 < count;
		status = add_turn(painted);
	}
	if (status || !turns)
		return status;
	playback->shown++;
	playback->dropped += turns - 1;
	return paint(painted, &canvas) ?:
		       rushmore_draw(painted->surface, &canvas, NULL, 0);
}
