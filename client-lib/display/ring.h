/* SPDX-License-Identifier: BSD-2-Clause */
/* A surface's next sealed frames, read ahead. */
#ifndef RUSHMORE__DISPLAY_RING_H
#define RUSHMORE__DISPLAY_RING_H

#include "content.h"

/* The benchmark tries other sizes. */
#ifndef RUSHMORE__RING_SLOTS
#define RUSHMORE__RING_SLOTS 2
#endif

/* A sealed frame, where the secure world can read it. */
struct rushmore__slot {
	struct rushmore__buffer buffer;
	bool full;
	uint32_t frame;
};

struct rushmore__ring {
	struct rushmore__slot slots[RUSHMORE__RING_SLOTS];
	unsigned int newest;
};

struct rushmore__slot *rushmore__ring_find(struct rushmore__ring *ring,
					   uint32_t frame);
/* Reads the frame unless it is there, keeping the one last asked for. */
enum rushmore_status rushmore__ring_load(struct rushmore__ring *ring,
					 const struct rushmore_content *content,
					 uint32_t frame,
					 struct rushmore__slot **slot);
void rushmore__ring_free(struct rushmore__ring *ring);

#endif
