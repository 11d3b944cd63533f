// SPDX-License-Identifier: BSD-2-Clause
/* For MODE=rehash, which hashes an app again at each request, as the paper's baseline does. */
#include <hal/crypto.h>

#include "gate.h"

bool mon_rehash(const struct mon_process *process)
{
	for (unsigned int i = 0; i < process->image.region_count; i++) {
		const struct im_region *region = &process->image.regions[i];

		for (const im_copy_t *copy = region->copies;
		     copy < region->copies + region->pages; copy++) {
			size_t page = copy - process->copies;

			mon_counters.pages_hashed++;
			if (!hal_sha256_matches(
				    process->hashes + page * HAL_SHA256_SIZE,
				    im_code_bytes(*copy), HAL_PAGE_SIZE))
				return false;
		}
	}
	return true;
}
