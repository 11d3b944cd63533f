// SPDX-License-Identifier: BSD-2-Clause
#include "crowd.h"

#include <math.h>
#include <string.h>

/* Far enough off the panel to be unseen, and near enough not to overflow. */
#define FARTHEST 4096
#define GONE (-INFINITY)

static int to_panel(double length, double scale)
{
	return (int)lround(fmax(-FARTHEST, fmin(length * scale, FARTHEST)));
}

/* The camera's picture is stretched over the view. */
static struct box place(const struct crowd *crowd, const struct detection *face)
{
	double across = VIEW.width / crowd->camera_width;
	double down = VIEW.height / crowd->camera_height;

	return (struct box){ VIEW.x + to_panel(face->x, across),
			     VIEW.y + to_panel(face->y, down),
			     to_panel(face->width, across),
			     to_panel(face->height, down) };
}

/* A frame may give several faces one id, such as -1, so each is taken once. */
static struct face *find(struct crowd *crowd, const char *id, bool whole)
{
	for (size_t i = 0; id[0] && i < crowd->count; i++) {
		struct face *face = &crowd->faces[i];

		if (!strcmp(face->id, id) && (!whole || face->seen == GONE))
			return face;
	}
	return NULL;
}

static void add(struct crowd *crowd, const struct detection *seen,
		double seconds)
{
	struct face face = { .box = place(crowd, seen),
			     .seen = seconds,
			     .label = NO_LABEL };

	memcpy(face.id, seen->id, FACES_ID_SIZE);
	if (crowd->count < MAX_FACES)
		crowd->faces[crowd->count++] = face;
}

void crowd_update(struct crowd *crowd, const struct report *report,
		  double seconds)
{
	bool found[MAX_FACES] = { false };

	for (size_t i = 0; report->whole && i < crowd->count; i++)
		crowd->faces[i].seen = GONE;
	for (size_t i = 0; i < report->count; i++) {
		struct face *face =
			find(crowd, report->faces[i].id, report->whole);

		if (face) {
			face->box = place(crowd, &report->faces[i]);
			face->seen = seconds;
			found[i] = true;
		}
	}
	crowd_forget(crowd, 0);
	for (size_t i = 0; i < report->count; i++)
		if (!found[i])
			add(crowd, &report->faces[i], seconds);
}

bool crowd_forget(struct crowd *crowd, double before)
{
	size_t count = crowd->count;

	crowd->count = 0;
	for (size_t i = 0; i < count; i++)
		if (crowd->faces[i].seen >= before)
			crowd->faces[crowd->count++] = crowd->faces[i];
	return crowd->count < count;
}
