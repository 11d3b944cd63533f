/* SPDX-License-Identifier: BSD-2-Clause */
/* Adds up what the panel shows under each of a content service's grants. */
#ifndef CORE_TALLY_H
#define CORE_TALLY_H

#include "scene.h"

/* NULL unless the content is open under such a grant, which ends at `*ends`. */
struct core_tally *core_find_tally_locked(unsigned int slot,
					  const uint8_t *digest,
					  uint64_t *ends);

/* The scene was on the panel between these times. */
void core_tally_locked(const struct core_scene *scene, uint64_t from,
		       uint64_t until);

#endif
