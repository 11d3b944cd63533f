// SPDX-License-Identifier: BSD-2-Clause
#include "crowd.h"

#include <math.h>
#include <string.h>

/* Far enough off the panel to be unseen, and near enough not to overflow. */
#define FARTHEST 4096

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

static struct face *find(struct crowd *crowd, const char *id)
{
	for (size_t i = 0; id[0] && i < crowd->count; i++)
		if (!strcmp(crowd->faces[i].id, id))
			return &crowd->faces[i];
	return NULL;
}

static bool lists(const struct report *report, const char *id)
{
	for (size_t i = 0; id[0] && i < report->count; i++)
		if (!strcmp(report->faces[i].id, id))
			return true;
	return false;
}

void crowd_update(struct crowd *crowd, const struct report *report,
		  double seconds)
{
	for (size_t i = 0; report->whole && i < crowd->count; i++)
		if (!lists(report, crowd->faces[i].id))
			crowd->faces[i].seen = -INFINITY;
	crowd_forget(crowd, 0);

	for (size_t i = 0; i < report->count; i++) {
		const struct detection *seen = &report->faces[i];
		struct face *face = find(crowd, seen->id);

		if (!face && crowd->count < MAX_FACES) {
			face = &crowd->faces[crowd->count++];
			*face = (struct face){ .label = NO_LABEL };
			memcpy(face->id, seen->id, FACES_ID_SIZE);
		}
		if (face) {
			face->box = place(crowd, seen);
			face->seen = seconds;
		}
	}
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
