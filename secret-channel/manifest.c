// SPDX-License-Identifier: BSD-2-Clause
/* Whether a manifest makes sense. A signature does not excuse it from this. */
#include <abi/shield.h>
#include <hal/defence.h>
#include <string.h>

#include "channel.h"

#define USER_PAGES (RM_USER_END / HAL_PAGE_SIZE)
#define FLAGS                                               \
	(RM_MANIFEST_RELOCATABLE | RM_MANIFEST_UNSHIELDED | \
	 RM_MANIFEST_ENVIRONMENT | RM_MANIFEST_DRAW | RM_MANIFEST_READ)

_Static_assert(RM_MANIFEST_MAX_SEGMENTS <= IM_MAX_REGIONS,
	       "an image holds them");

static bool name_is_sound(const char name[RM_NAME_SIZE])
{
	for (size_t i = 1; i < RM_NAME_SIZE; i++)
		if (name[i] && !name[i - 1])
			return false;
	return name[0] && !name[RM_NAME_SIZE - 1];
}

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

static bool rights_are_sound(const struct rm_manifest *manifest)
{
	const struct rm_rights rights = ch_manifest_rights(manifest);

	return rights.service_count <= RM_MAX_SERVICES &&
	       ch_handler()->admits(&rights);
}

/* Returns how many pages the segments have, or 0 if they are not sound. */
static uint32_t count_pages(const struct rm_manifest *manifest)
{
	uint32_t pages = 0, next_free = 0;

	for (unsigned int i = 0; i < RM_MANIFEST_MAX_SEGMENTS; i++) {
		const struct rm_manifest_segment *segment =
			&manifest->segments[i];
		uint32_t first = segment->address / HAL_PAGE_SIZE;

		if (i >= manifest->segment_count) {
			if (segment->address || segment->pages || segment->kind)
				return 0;
			continue;
		}
		if (segment->address % HAL_PAGE_SIZE || first < next_free ||
		    !segment->pages || segment->pages > RM_MANIFEST_MAX_PAGES ||
		    segment->kind < RM_SEGMENT_CODE ||
		    segment->kind > RM_SEGMENT_FILES ||
		    (segment->kind == RM_SEGMENT_FILES &&
		     (i + 1 < manifest->segment_count ||
		      !ch_manifest_is_shielded(manifest))))
			return 0;
		next_free = first + segment->pages;
		pages += segment->pages;
	}
	return next_free <= USER_PAGES ? pages : 0;
}

static bool is_in_code(const struct rm_manifest *manifest, uint32_t address)
{
	for (unsigned int i = 0; i < manifest->segment_count; i++) {
		const struct rm_manifest_segment *segment =
			&manifest->segments[i];

		if (segment->kind == RM_SEGMENT_CODE &&
		    (address - segment->address) / HAL_PAGE_SIZE <
			    segment->pages)
			return true;
	}
	return false;
}

bool ch_manifest_is_shielded(const struct rm_manifest *manifest)
{
	return !(manifest->flags & RM_MANIFEST_UNSHIELDED) &&
	       RM_DEFENDS(shield);
}

static bool gate_is_sound(const struct rm_manifest *manifest)
{
	if (!manifest->gate)
		return ch_manifest_is_shielded(manifest);
	return !(manifest->gate % 4) && is_in_code(manifest, manifest->gate) &&
	       is_in_code(manifest, manifest->gate + RM_GATE_BODY);
}

uint32_t ch_manifest_pages(const struct rm_manifest *manifest, size_t size)
{
	if (manifest->flags & RM_MANIFEST_ENVIRONMENT)
		size -= RM_MANIFEST_ENVIRONMENT_SIZE;
	return RM_MANIFEST_PAGES(size);
}

bool ch_manifest_is_sound(const struct rm_manifest *manifest, size_t size)
{
	uint32_t pages;

	if (manifest->magic != RM_MANIFEST_MAGIC ||
	    manifest->version != RM_MANIFEST_VERSION ||
	    (manifest->flags & ~FLAGS) ||
	    manifest->segment_count > RM_MANIFEST_MAX_SEGMENTS)
		return false;

	pages = count_pages(manifest);
	return pages && pages <= RM_MANIFEST_MAX_PAGES &&
	       pages == ch_manifest_pages(manifest, size) &&
	       size == RM_MANIFEST_SIZE(RM_MANIFEST_PAGES(size)) &&
	       name_is_sound(manifest->name) && rights_are_sound(manifest) &&
	       manifest->entry % 4 != 2 &&
	       is_in_code(manifest, manifest->entry) && gate_is_sound(manifest);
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
