/* SPDX-License-Identifier: BSD-2-Clause */
/* A scan from the service, and which part of it is on the panel. */
#ifndef FMRI_SCAN_H
#define FMRI_SCAN_H

#include <rushmore.h>

#include "../../ui/canvas.h"

/* The app's manifest has the same area. */
#define VIEWPORT ((struct box){ 24, 88, 912, 600 })

struct setting {
	int slice, volume; /* from 0 */
	int width, level; /* of the window, in stored values */
	bool invert;
};

struct scan {
	struct rushmore_content *content; /* NULL if none is open */
	struct rushmore_surface *surface;
	int slices, volumes;
	int white; /* the highest value that can be stored */
	struct box picture;
	struct setting initial, shown;
};

/* If one of these two fails, close the scan. */
enum rushmore_status scan_open(struct scan *scan, struct rushmore *rm,
			       const char *url, const char *item);
enum rushmore_status scan_show(struct scan *scan, struct setting setting);

void scan_close(struct scan *scan);

#endif
