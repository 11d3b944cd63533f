// SPDX-License-Identifier: BSD-2-Clause
/* Sealed frames are read straight into memory that the secure world shares. */
#include "ring.h"

struct rushmore__slot *rushmore__ring_find(struct rushmore__ring *ring,
					   uint32_t frame)
{
	for (size_t i = 0; i < RUSHMORE__RING_SLOTS; i++)
		if (ring->slots[i].full && ring->slots[i].frame == frame)
			return &ring->slots[i];
	return NULL;
}

static struct rushmore__slot *spare_slot(struct rushmore__ring *ring)
{
	for (size_t i = 0; i < RUSHMORE__RING_SLOTS; i++)
		if (!ring->slots[i].full)
			return &ring->slots[i];
	return &ring->slots[(ring->newest + 1) % RUSHMORE__RING_SLOTS];
}

static enum rushmore_status fill(struct rushmore__slot *slot,
				 const struct rushmore_content *content,
				 uint32_t frame)
{
	size_t size = rm_sealed_frame_size(&content->header);
	enum rushmore_status status = RUSHMORE_OK;

	if (!slot->buffer.data)
		status = rushmore__channel_alloc(content->rm->channel, size,
						 &slot->buffer);
	if (!status)
		status = rushmore__read_frame(content, frame, slot->buffer.data,
					      size);
	slot->frame = frame;
	slot->full = !status;
	return status;
}

enum rushmore_status rushmore__ring_load(struct rushmore__ring *ring,
					 const struct rushmore_content *content,
					 uint32_t frame,
					 struct rushmore__slot **slot)
{
	struct rushmore__slot *found = rushmore__ring_find(ring, frame);

	*slot = found ? found : spare_slot(ring);
	ring->newest = (unsigned int)(*slot - ring->slots);
	return found ? RUSHMORE_OK : fill(*slot, content, frame);
}

void rushmore__ring_free(struct rushmore__ring *ring)
{
	for (size_t i = 0; i < RUSHMORE__RING_SLOTS; i++) {
		rushmore__channel_free(&ring->slots[i].buffer);
		ring->slots[i].full = false;
	}
}
