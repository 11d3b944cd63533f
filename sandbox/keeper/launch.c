// SPDX-License-Identifier: BSD-2-Clause
/* Where an app goes, and what it may do, by its manifest. */
#include <hal/memory.h>
#include <string.h>

#include "tasks.h"

/* Where a shielded app goes that can go anywhere: one of 256 places. */
#define FIRST_BIAS 0x400000U
#define BIAS_STEP 0x10000U

_Static_assert(sizeof(struct rm_launch_plan) <=
		       sizeof(((struct sb_keeper_call *)0)->out),
	       "the answer fits");

static void describe_caller(struct rm_caller *caller,
			    const struct rm_manifest *manifest)
{
	const bool shielded = !(manifest->flags & RM_MANIFEST_UNSHIELDED);

	*caller = (struct rm_caller){
		.shielded = shielded,
		.is_in_front =
			shielded && manifest->flags & RM_MANIFEST_IN_FRONT,
		.may_draw = shielded && manifest->flags & RM_MANIFEST_DRAW,
		.may_read = shielded && manifest->flags & RM_MANIFEST_READ,
		.version = manifest->app_version,
		.rights = { .x = manifest->area_x,
			    .y = manifest->area_y,
			    .width = manifest->area_width,
			    .height = manifest->area_height,
			    .max_surfaces = manifest->max_surfaces,
			    .service_count = manifest->service_count },
	};
	memcpy(caller->name, manifest->name, sizeof(caller->name));
	memcpy(caller->rights.services, manifest->services,
	       sizeof(caller->rights.services));
}

static const struct rm_manifest_segment *
last_segment(const struct rm_manifest *manifest)
{
	return &manifest->segments[manifest->segment_count - 1];
}

static bool fits(const struct rm_manifest *manifest, bool shielded,
		 uint32_t load_bias)
{
	const struct rm_manifest_segment *last = last_segment(manifest);
	const uint32_t end = last->address + last->pages * HAL_PAGE_SIZE;
	const uint32_t lowest = shielded ? RM_SHIELD_PRIVATE_START : 0;
	const uint32_t limit = shielded ? RM_SHIELD_PRIVATE_END : RM_USER_END;

	if (load_bias && !(manifest->flags & RM_MANIFEST_RELOCATABLE))
		return false;
	return !(load_bias % HAL_PAGE_SIZE) && end <= limit &&
	       load_bias <= limit - end &&
	       manifest->segments[0].address + load_bias >= lowest;
}

enum rushmore_status keeper_plan_launch(struct sb_keeper_call *call)
{
	const struct sb_launch *asked = (const void *)call->in;
	const struct rm_manifest *manifest = &asked->manifest;
	struct rm_launch_plan *plan = (void *)call->out;
	uint32_t bias = asked->load_bias;

	plan->pages = keeper_count_pages(manifest, asked->size);
	if (!plan->pages)
		return RUSHMORE_E_BAD_MANIFEST;
	describe_caller(&plan->caller, manifest);
	/* Linux chooses no address of a shielded app's. */
	if (plan->caller.shielded && manifest->flags & RM_MANIFEST_RELOCATABLE)
		bias = FIRST_BIAS + call->random[0] * BIAS_STEP;
	if (!fits(manifest, plan->caller.shielded, bias))
		return RUSHMORE_E_BAD_MANIFEST;

	plan->load_bias = bias;
	plan->entry = manifest->entry + bias;
	plan->gate = manifest->gate ? manifest->gate + bias : RM_SHIELD_GATE;
	if (last_segment(manifest)->kind == RM_SEGMENT_FILES)
		plan->file_list = last_segment(manifest)->address + bias;
	return RUSHMORE_OK;
}
