// SPDX-License-Identifier: BSD-2-Clause
/* Which modules are loaded, and who has an instance of each. */
#include "table.h"

#include <abi/pta.h>
#include <channel/caller.h>
#include <hal/crypto.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/mutex.h>
#include <hal/util.h>
#include <sandbox/keeper.h>
#include <sandbox/modules.h>
#include <string.h>
#include <trust/memory.h>

#define FIND(field, wanted)                             \
	find(offsetof(struct sb_module, field), wanted, \
	     sizeof(modules[0]->field))

static HAL_DEFINE_MUTEX(lock);
/* The first `count` are loaded, and the next is NULL. */
static struct sb_module *modules[RM_MAX_MODULES + 1];
static size_t count;
static struct sb_instance instances[SB_INSTANCES];

static struct sb_module **find(size_t offset, const void *wanted, size_t size)
{
	struct sb_module **module = modules;

	while (*module && memcmp((uint8_t *)*module + offset, wanted, size))
		module++;
	return module;
}

static void free_instance(struct sb_instance *instance)
{
	mon_free_instance(&instance->machine);
	*instance = (struct sb_instance){ 0 };
}

/* An instance that is in a call is freed by that call. */
static void unload(struct sb_module **module)
{
	for (struct sb_instance *it = instances; it < instances + SB_INSTANCES;
	     it++) {
		if (it->module != *module)
			continue;
		it->module = NULL;
		mon_end_instance(&it->machine);
		if (!it->is_busy)
			free_instance(it);
	}
	if ((*module)->manifest.device == RM_TOUCH_BUS)
		sb_set_touch_driver(NULL);
	sb_free_module(*module);
	*module = modules[--count];
	modules[count] = NULL;
}

/* Takes over `*module`, unless it is refused or the same one is loaded. */
static enum rushmore_status add(struct sb_module **module)
{
	const struct rm_module_identity *new = &(*module)->identity;
	struct sb_module **old =
		FIND(manifest.service, (*module)->manifest.service);
	const uint32_t device = (*module)->manifest.device;
	const struct sb_module *rival = *FIND(manifest.device, &device);
	/* Again, since a new list may have come while it was read. */
	const enum rushmore_status status =
		sb_vouch(&(*module)->voucher, NULL, 0);

	if (status || *FIND(identity.hash, new->hash))
		return status;
	if (*old && (*old)->identity.version > new->version)
		return RUSHMORE_E_TOO_OLD;
	if (device && rival && rival != *old)
		return RUSHMORE_E_DEVICE_TAKEN;
	if (*old)
		unload(old);
	if (count == RM_MAX_MODULES)
		return RUSHMORE_E_MODULES_FULL;
	if (device == RM_TOUCH_BUS)
		sb_set_touch_driver(*module);
	modules[count++] = *module;
	*module = NULL;
	return RUSHMORE_OK;
}

static enum rushmore_status ask_to_unload(const void *bytes, size_t size)
{
	struct rm_unload request;
	struct sb_module **module;

	if (size != sizeof(request))
		return RUSHMORE_E_BAD_REQUEST;
	tr_copy(&request, bytes, size);
	module = FIND(identity.name, request.name);
	if (!*module)
		return RUSHMORE_E_NO_SERVICE;
	if ((*module)->identity.flags & RM_MODULE_PINNED &&
	    RM_DEFENDS(module_pinned) &&
	    (request.magic != RM_UNLOAD_MAGIC ||
	     request.version != RM_MODULE_VERSION ||
	     module != FIND(identity.hash, request.hash) ||
	     sb_vouch(&(struct tr_voucher){ 0 }, &request, size)))
		return RUSHMORE_E_MODULE_PINNED;
	unload(module);
	return RUSHMORE_OK;
}

enum rushmore_status sb_manage(uint32_t command, void *bytes, size_t *size)
{
	const size_t each = sizeof(struct rm_module_identity);
	enum rushmore_status status = RUSHMORE_OK;
	struct sb_module *module = NULL;

	if (command == RM_PTA_LOAD)
		status = sb_read_module(bytes, *size, &module);
	hal_mutex_lock(&lock);
	if (command == RM_PTA_LOAD && !status)
		status = add(&module);
	if (command == RM_PTA_UNLOAD)
		status = ask_to_unload(bytes, *size);
	if (command == RM_PTA_MODULES)
		*size = HAL_MIN(*size / each, count) * each;
	for (size_t i = count; i--;) {
		if (command == RM_PTA_MODULES && i * each < *size)
			memcpy((uint8_t *)bytes + i * each,
			       &modules[i]->identity, each);
		if (command == RM_PTA_SET_POLICY &&
		    sb_vouch(&modules[i]->voucher, NULL, 0))
			unload(&modules[i]);
	}
	hal_mutex_unlock(&lock);
	sb_free_module(module);
	return status;
}

static bool start(struct sb_instance *it, const struct sb_module *module,
		  const struct rm_caller *caller)
{
	/* Changing this would orphan all that modules have saved. */
	char label[2][RM_NAME_SIZE] = { "rushmore module key v1" };
	struct rm_module_block *block;

	*it = (struct sb_instance){
		.module = module,
		.identity = module->identity,
		.time_limit_ms = module->manifest.time_limit_ms,
		.owner = module->manifest.device ? RM_MAX_CALLERS : caller->slot
	};
	if (!sb_start_machine(&it->machine, module,
			      &mon_processes[caller->slot]))
		return false;
	block = mon_page_bytes(it->machine.block);
	block->manifest = module->manifest;
	if (RM_DEFENDS(module_secret))
		memcpy(label[1], it->identity.name, RM_NAME_SIZE);
	return hal_derive_key(block->secret, label, sizeof(label)) &&
	       hal_random(block->seed, sizeof(block->seed));
}

static enum rushmore_status claim(const struct rm_caller *caller,
				  const struct sb_module *module,
				  struct sb_instance **found)
{
	struct sb_instance *unused = NULL;

	if (!module)
		return RUSHMORE_E_NO_SERVICE;
	if ((caller->module &&
	     !(module->identity.flags & RM_MODULE_CALLABLE)) ||
	    module->manifest.device == RM_TOUCH_BUS)
		return RUSHMORE_E_MODULE_DENIED;
	for (*found = instances; *found < instances + SB_INSTANCES; ++*found) {
		if ((*found)->module == module &&
		    ((*found)->owner == caller->slot ||
		     module->manifest.device || !RM_DEFENDS(module_apart)))
			return (*found)->is_busy ? RUSHMORE_E_MODULE_BUSY :
						   RUSHMORE_OK;
		if (!unused && !(*found)->machine.space)
			unused = *found;
	}
	if ((*found = unused) && !start(unused, module, caller))
		free_instance(unused);
	return unused && unused->module ? RUSHMORE_OK : RUSHMORE_E_MODULES_FULL;
}

enum rushmore_status sb_claim(const struct rm_caller *caller, const uint8_t *id,
			      struct sb_instance **instance)
{
	enum rushmore_status status;

	hal_mutex_lock(&lock);
	status = claim(caller,
		       caller->module ? *FIND(identity.hash, id) :
					*FIND(manifest.service, id),
		       instance);
	if (!status)
		(*instance)->is_busy = true;
	hal_mutex_unlock(&lock);
	return status;
}

void sb_let_go(struct sb_instance *instance, bool ends_it)
{
	hal_mutex_lock(&lock);
	instance->is_busy = false;
	if (ends_it || !instance->module)
		free_instance(instance);
	hal_mutex_unlock(&lock);
}

void sb_release(unsigned int slot)
{
	hal_mutex_lock(&lock);
	for (struct sb_instance *it = instances; it < instances + SB_INSTANCES;
	     it++)
		if (it->module && it->owner == slot)
			free_instance(it);
	hal_mutex_unlock(&lock);
}
