// SPDX-License-Identifier: BSD-2-Clause
/* Sealed frames are read straight into memory that the secure world shares. */
#include "client.h"

struct rm_slot *rm_ring_find(struct rm_ring *ring, uint32_t frame)
{
	for (size_t i = 0; i < RM_RING_SLOTS; i++)
		if (ring->slots[i].full && ring->slots[i].frame == frame)
			return &ring->slots[i];
	return NULL;
}

static struct rm_slot *spare_slot(struct rm_ring *ring)
{
	for (size_t i = 0; i < RM_RING_SLOTS; i++)
		if (!ring->slots[i].full)
			return &ring->slots[i];
	return &ring->slots[(ring->newest + 1) % RM_RING_SLOTS];
}

static enum rushmore_status fill(struct rm_slot *slot,
				 const struct rushmore_content *content,
				 uint32_t frame)
{
	size_t size = rm_sealed_frame_size(&content->header);
	enum rushmore_status status = RUSHMORE_OK;

	if (!slot->buffer.data)
		status = rm_channel_alloc(content->rm->channel, size,
					  &slot->buffer);
	if (!status)
		status = rm_read_frame(content, frame, slot->buffer.data, size);
	slot->frame = frame;
	slot->full = !status;
	return status;
}

enum rushmore_status rm_ring_load(struct rm_ring *ring,
				  const struct rushmore_content *content,
				  uint32_t frame, struct rm_slot **slot)
{
	struct rm_slot *found = rm_ring_find(ring, frame);

	*slot = found ? found : spare_slot(ring);
	ring->newest = (unsigned int)(*slot - ring->slots);
	return found ? RUSHMORE_OK : fill(*slot, content, frame);
}

void rm_ring_free(struct rm_ring *ring)
{
	for (size_t i = 0; i < RM_RING_SLOTS; i++) {
		rm_channel_free(&ring->slots[i].buffer);
		ring->slots[i].full = false;
	}
}
