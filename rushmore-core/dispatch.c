// SPDX-License-Identifier: BSD-2-Clause
/* Hands each call to the default service or a module, and clears up after a caller. */
#include <abi/pta.h>
#include <hal/defence.h>
#include <sandbox/modules.h>
#include <string.h>
#include <trust/memory.h>

#include "app.h"
#include "display/surface.h"
#include "display/panel.h"
#include "grants/grants.h"
#include "input/touch.h"
#include "services/default.h"

static bool may_use(const struct rm_caller *caller, const uint8_t *uuid)
{
	size_t count = HAL_MIN(caller->rights.service_count, RM_MAX_SERVICES);

	for (size_t i = 0; i < count; i++)
		if (!memcmp(caller->rights.services[i], uuid, RM_UUID_SIZE))
			return true;
	return caller->anonymous;
}

static enum rushmore_status plan_launch(const struct rm_manifest *manifest,
					size_t size,
					struct rm_launch_plan *plan)
{
	struct sb_launch in = { *manifest, size, plan->load_bias };
	struct sb_errand errand = { SB_PLAN_LAUNCH, &in, sizeof(in), plan,
				    .out_size = sizeof(*plan) };

	in.manifest.flags |= !RM_DEFENDS(shield) * RM_MANIFEST_UNSHIELDED |
			     !RM_DEFENDS(draw_right) * RM_MANIFEST_DRAW |
			     !RM_DEFENDS(read_right) * RM_MANIFEST_READ;
	return sb_ask_keeper(&errand);
}

static enum rushmore_status dispatch(const struct rm_caller *caller,
				     struct rm_call *call)
{
	static const struct rm_rights all = { .width = RM_PANEL_WIDTH,
					      .height = RM_PANEL_HEIGHT,
					      .max_surfaces = RM_MAX_SURFACES };
	static const uint8_t ours[] = RM_DEFAULT_SERVICE_UUID;
	struct rm_caller in_this_call = *caller;
	struct core_call state = { 0 };

	in_this_call.call_state = &state;
	if (caller->anonymous)
		in_this_call.rights = all;
	call->result_size = 0;
	if (!may_use(caller, call->service))
		return RUSHMORE_E_SERVICE_DENIED;
	return memcmp(call->service, ours, sizeof(ours)) != 0 ?
		       sb_call(&in_this_call, call, core_serve) :
		       core_serve(&in_this_call, call);
}

static void release(unsigned int slot)
{
	struct core_app *app = core_app(slot);
	bool was_shown = false;

	sb_release(slot);
	core_lock();
	for (size_t i = 0; i < RM_MAX_SURFACES; i++) {
		was_shown |= app->surfaces[i].front.bytes != NULL;
		core_discard_locked(slot, &app->surfaces[i]);
	}
	tr_wipe(app, sizeof(*app));
	/* Another app's flip may have taken its surfaces off one buffer only. */
	if (was_shown || core_panel_is_withdrawing(slot))
		core_scrub_locked();
	core_panel_release_locked(slot);
	core_expire_locked();
	core_unlock();
}

static enum rushmore_status manage(uint32_t command, void *bytes, size_t *size)
{
	struct sb_errand errand = { SB_UPDATE, .object = bytes,
				    .object_size = *size };
	enum rushmore_status status = RUSHMORE_OK;

	if (command == RM_PTA_IDENTITY || command == RM_PTA_REPORT) {
		errand = (struct sb_errand){ command == RM_PTA_REPORT ?
						     SB_REPORT :
						     SB_IDENTIFY,
					     bytes, HAL_MIN(*size, SB_MOST_IN),
					     bytes, .out_size = *size };
		status = sb_ask_keeper(&errand);
		*size = errand.out_size;
		return status;
	}
	if (command == RM_PTA_SET_POLICY && !(status = sb_ask_keeper(&errand)))
		core_judge_contents();
	return status ?: sb_manage(command, bytes, size);
}

CH_HANDLER(display_core) = { plan_launch,
			     sb_vouch,
			     dispatch,
			     release,
			     manage,
			     core_panel_withdraw,
			     core_panel_is_withdrawing,
			     core_on_touch };
