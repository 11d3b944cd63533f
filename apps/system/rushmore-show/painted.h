/* SPDX-License-Identifier: BSD-2-Clause */
/* The first series of a study, which this app paints itself, over an upright caption. */
#ifndef SHOW_PAINTED_H
#define SHOW_PAINTED_H

#include <rushmore/study.h>

#include "options.h"

struct painted {
	const struct options *options;
	struct rushmore_study
		*study; /* NULL if the secure world paints the content */
	const struct rushmore_series *series;
	struct rushmore_look look;
	struct point
		size; /* with its caption, before the panel's edge cuts it */
	struct rushmore_target canvas;
	struct rushmore_surface *surface;
	struct rushmore_playback playback;
	double due; /* when the frame that is up has had its time */
};

enum rushmore_status painted_open(struct painted *painted,
				  const struct options *options,
				  struct rushmore_content *content);
enum rushmore_status painted_show(struct painted *painted, struct rushmore *rm,
				  struct point corner);
enum rushmore_status painted_play(struct painted *painted, double now);
/* Shows the frame whose turn it is, if it is playing. */
enum rushmore_status painted_advance(struct painted *painted, double now);

#endif
