/* SPDX-License-Identifier: BSD-2-Clause */
/* The display's RAM: the overlay's two buffers, and each app's pictures. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "../app.h"

uint32_t *core_overlay(unsigned int buffer);
/* The bytes are zero. Returns false if the app has no room. */
bool core_picture_alloc_locked(unsigned int slot, struct core_picture *picture,
			       size_t size);
/* Wipes the bytes and the struct. An empty picture is ignored. */
void core_picture_free_locked(unsigned int slot, struct core_picture *picture);

#endif
