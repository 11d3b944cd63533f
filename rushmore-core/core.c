// SPDX-License-Identifier: BSD-2-Clause
/* Hands each call to its service, and clears up after a caller. */
#include <hal/crypto.h>
#include <hal/mutex.h>
#include <string.h>

#include "internal.h"

HAL_REGISTRY_DECLARE(rm_services, struct rm_service);
#define FIRST_SERVICE HAL_REGISTRY_BEGIN(rm_services, struct rm_service)
#define END_OF_SERVICES HAL_REGISTRY_END(rm_services, struct rm_service)

static HAL_DEFINE_MUTEX(lock);

void rm_lock(void)
{
	hal_mutex_lock(&lock);
}

void rm_unlock(void)
{
	hal_mutex_unlock(&lock);
}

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
	size_t count = RM_MIN(caller->rights.service_count, RM_MAX_SERVICES);

	for (size_t i = 0; i < count; i++)
		if (!memcmp(caller->rights.services[i], uuid, RM_UUID_SIZE))
			return true;
	return caller->anonymous;
}

enum rushmore_status rm_core_call(const struct rm_caller *caller,
				  struct rm_call *call)
{
	const struct rm_service *service = find_service(call->service);
	struct rm_caller in_this_call = *caller;
	uint64_t read_ends = 0;

	in_this_call.read_ends = &read_ends;
	call->result_size = 0;
	if (!service)
		return RUSHMORE_E_NO_SERVICE;
	if (!may_use(caller, call->service))
		return RUSHMORE_E_SERVICE_DENIED;
	rm_lock();
	rm_expire_locked();
	rm_unlock();
	return service->invoke(&in_this_call, call);
}

void rm_core_release(unsigned int slot)
{
	struct rm_app *app = rm_app(slot);
	const struct rm_service *service;
	bool was_shown = false;

	for (service = FIRST_SERVICE; service < END_OF_SERVICES; service++)
		if (service->release)
			service->release(slot);

	rm_lock();
	hal_wipe(app->contents, sizeof(app->contents));
	rm_forget_handshake_locked(slot);
	app->read_ends = 0;
	for (size_t i = 0; i < RM_MAX_SURFACES; i++) {
		was_shown |= app->surfaces[i].front.bytes != NULL;
		rm_discard_locked(slot, &app->surfaces[i]);
	}
	if (was_shown)
		rm_scrub_locked();
	rm_expire_locked();
	rm_unlock();
}
