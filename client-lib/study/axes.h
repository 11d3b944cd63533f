/* SPDX-License-Identifier: BSD-2-Clause */
/* How a look lays a picture over a target. */
#ifndef RUSHMORE__STUDY_AXES_H
#define RUSHMORE__STUDY_AXES_H

#include <rushmore/study.h>

/* The target's place p shows the picture's place `origin + p * step`. */
struct rushmore__axis {
	double origin, step;
};

struct rushmore__axes {
	bool is_turned; /* across the target runs along the picture's y */
	struct rushmore__axis across, down;
};

struct rushmore__axes rushmore__axes_of(const struct rushmore_series *series,
					const struct rushmore_look *look,
					const struct rushmore_target *target);

#endif
