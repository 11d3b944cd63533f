/* SPDX-License-Identifier: BSD-2-Clause */
/* The app's side of the faces service. A failure ends the program. */
#ifndef FACES_LABELS_H
#define FACES_LABELS_H

#include <rushmore.h>

#include "crowd.h"

struct labels {
	struct rushmore *rm;
	uint8_t table[32];
	struct faces_size size;
	uint32_t shown; /* a bit for each number */
};

void labels_load(struct labels *labels, struct rushmore *rm, const char *path);

/* Gives each face its label, or with `wanted` false takes them all away. */
void labels_follow(struct labels *labels, struct crowd *crowd, bool wanted);

#endif
