// SPDX-License-Identifier: BSD-2-Clause
/* Whether an app's manifest makes sense. A signature does not excuse it from this. */
#include <abi/gate.h>
#include <abi/manifest.h>
#include <abi/mmu.h>
#include <abi/panel.h>
#include <hal/memory.h>

#include "tasks.h"

#define USER_PAGES (RM_USER_END / HAL_PAGE_SIZE)
#define FLAGS                                                            \
	(RM_MANIFEST_RELOCATABLE | RM_MANIFEST_UNSHIELDED |              \
	 RM_MANIFEST_ENVIRONMENT | RM_MANIFEST_DRAW | RM_MANIFEST_READ | \
	 RM_MANIFEST_IN_FRONT)

static bool name_is_sound(const char name[RM_NAME_SIZE])
{
	for (size_t i = 1; i < RM_NAME_SIZE; i++)
		if (name[i] && !name[i - 1])
			return false;
	return name[0] && !name[RM_NAME_SIZE - 1];
}

static bool rights_are_sound(const struct rm_manifest *manifest)
{
	return manifest->service_count <= RM_MAX_SERVICES &&
	       manifest->area_x + manifest->area_width <= RM_PANEL_WIDTH &&
	       manifest->area_y + manifest->area_height <= RM_PANEL_HEIGHT &&
	       manifest->max_surfaces <= RM_MAX_SURFACES;
}

static bool is_shielded(const struct rm_manifest *manifest)
{
	return !(manifest->flags & RM_MANIFEST_UNSHIELDED);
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
		      !is_shielded(manifest))))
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

static bool gate_is_sound(const struct rm_manifest *manifest)
{
	if (!manifest->gate)
		return is_shielded(manifest);
	return !(manifest->gate % 4) && is_in_code(manifest, manifest->gate) &&
	       is_in_code(manifest, manifest->gate + RM_GATE_BODY);
}

uint32_t keeper_count_pages(const struct rm_manifest *manifest, size_t size)
{
	uint32_t pages;

	if (manifest->magic != RM_MANIFEST_MAGIC ||
	    manifest->version != RM_MANIFEST_VERSION ||
	    (manifest->flags & ~FLAGS) ||
	    manifest->segment_count > RM_MANIFEST_MAX_SEGMENTS)
		return 0;

	pages = count_pages(manifest);
	if (manifest->flags & RM_MANIFEST_ENVIRONMENT)
		size -= RM_MANIFEST_ENVIRONMENT_SIZE;
	return pages && pages <= RM_MANIFEST_MAX_PAGES &&
			       size == RM_MANIFEST_SIZE(pages) &&
			       name_is_sound(manifest->name) &&
			       rights_are_sound(manifest) &&
			       manifest->entry % 4 != 2 &&
			       is_in_code(manifest, manifest->entry) &&
			       gate_is_sound(manifest) ?
		       pages :
		       0;
}
