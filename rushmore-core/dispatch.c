// SPDX-License-Identifier: BSD-2-Clause
/* Hands each call to its service, and clears up after a caller. */
#include <string.h>
#include <trust/memory.h>

#include "app.h"
#include "display/compositor.h"
#include "display/panel.h"
#include "display/surface.h"
#include "grants/expiry.h"

HAL_REGISTRY_DECLARE(rm_services, struct rm_service);
#define FIRST_SERVICE HAL_REGISTRY_BEGIN(rm_services, struct rm_service)
#define END_OF_SERVICES HAL_REGISTRY_END(rm_services, struct rm_service)

static const struct rm_service *find_service(const uint8_t *uuid)
{
	const struct rm_service *service;

	for (service = FIRST_SERVICE; service < END_OF_SERVICES; service++)
		if (!memcmp(service->uuid, uuid, RM_UUID_SIZE))
			return service;
	return NULL;
}

static bool may_use(const struct rm_caller *caller, const uint8_t *uuid)
{
	size_t count = HAL_MIN(caller->rights.service_count, RM_MAX_SERVICES);

	for (size_t i = 0; i < count; i++)
		if (!memcmp(caller->rights.services[i], uuid, RM_UUID_SIZE))
			return true;
	return caller->anonymous;
}

static bool admits(const struct rm_rights *rights)
{
	return rights->x + rights->width <= RM_PANEL_WIDTH &&
	       rights->y + rights->height <= RM_PANEL_HEIGHT &&
	       rights->max_surfaces <= RM_MAX_SURFACES;
}

static enum rushmore_status dispatch(const struct rm_caller *caller,
				     struct rm_call *call)
{
	static const struct rm_rights all = { .width = RM_PANEL_WIDTH,
					      .height = RM_PANEL_HEIGHT,
					      .max_surfaces = RM_MAX_SURFACES };
	const struct rm_service *service = find_service(call->service);
	struct rm_caller in_this_call = *caller;
	struct core_call state = { 0 };

	in_this_call.call_state = &state;
	if (caller->anonymous)
		in_this_call.rights = all;
	call->result_size = 0;
	if (!service)
		return RUSHMORE_E_NO_SERVICE;
	if (!may_use(caller, call->service))
		return RUSHMORE_E_SERVICE_DENIED;
	core_lock();
	core_expire_locked();
	core_unlock();
	return service->invoke(&in_this_call, call);
}

static void release(unsigned int slot)
{
	struct core_app *app = core_app(slot);
	const struct rm_service *service;
	bool was_shown = false;

	for (service = FIRST_SERVICE; service < END_OF_SERVICES; service++)
		if (service->release)
			service->release(slot);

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

CH_HANDLER(display_core) = { admits, dispatch, release, core_panel_withdraw,
			     core_panel_is_withdrawing };
