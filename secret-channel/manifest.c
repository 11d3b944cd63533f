// SPDX-License-Identifier: BSD-2-Clause
/* What follows from a manifest that the keeper has found sound. */
#include <abi/shield.h>
#include <hal/defence.h>
#include <string.h>

#include "channel.h"

_Static_assert(RM_MANIFEST_MAX_SEGMENTS <= IM_MAX_REGIONS,
	       "an image holds them");

struct rm_rights ch_manifest_rights(const struct rm_manifest *manifest)
{
	struct rm_rights rights = {
		.x = manifest->area_x,
		.y = manifest->area_y,
		.width = manifest->area_width,
		.height = manifest->area_height,
		.max_surfaces = manifest->max_surfaces,
		.service_count = manifest->service_count,
	};

	memcpy(rights.services, manifest->services, sizeof(rights.services));
	return rights;
}

bool ch_manifest_is_shielded(const struct rm_manifest *manifest)
{
	return !(manifest->flags & RM_MANIFEST_UNSHIELDED) &&
	       RM_DEFENDS(shield);
}

uint32_t ch_manifest_pages(const struct rm_manifest *manifest, size_t size)
{
	if (manifest->flags & RM_MANIFEST_ENVIRONMENT)
		size -= RM_MANIFEST_ENVIRONMENT_SIZE;
	return RM_MANIFEST_PAGES(size);
}

bool ch_manifest_fits(const struct rm_manifest *manifest, uint32_t load_bias)
{
	const struct rm_manifest_segment *last =
		&manifest->segments[manifest->segment_count - 1];
	uint32_t end = last->address + last->pages * HAL_PAGE_SIZE;
	bool shielded = ch_manifest_is_shielded(manifest);
	uint32_t lowest = shielded ? RM_SHIELD_PRIVATE_START : 0;
	uint32_t limit = shielded ? RM_SHIELD_PRIVATE_END : RM_USER_END;

	if (load_bias && !(manifest->flags & RM_MANIFEST_RELOCATABLE))
		return false;
	return !(load_bias % HAL_PAGE_SIZE) && end <= limit &&
	       load_bias <= limit - end &&
	       manifest->segments[0].address + load_bias >= lowest;
}
