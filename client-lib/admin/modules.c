// SPDX-License-Identifier: BSD-2-Clause
/* Loads, unloads and lists modules. */
#include <abi/module.h>
#include <rushmore/admin.h>
#include <string.h>

#include "ask.h"

_Static_assert(RUSHMORE_MAX_MODULES == RM_MAX_MODULES, "one limit");

enum rushmore_status rushmore_load_module(const void *module, size_t size)
{
	if (!size || size >= RUSHMORE_MAX_MODULE_SIZE)
		return RUSHMORE_E_BAD_MODULE;
	return rushmore__ask(RM_PTA_LOAD, (void *)module, &size);
}

enum rushmore_status rushmore_unload_by_request(const void *request,
						size_t size)
{
	return rushmore__ask(RM_PTA_UNLOAD, (void *)request, &size);
}

enum rushmore_status rushmore_unload_module(const char *name)
{
	struct rm_unload request = { 0 };

	if (strlen(name) >= sizeof(request.name))
		return RUSHMORE_E_NO_SERVICE;
	memcpy(request.name, name, strlen(name));
	return rushmore_unload_by_request(&request, sizeof(request));
}

void rushmore_name_of_module(const void *bytes, size_t size, char name[32])
{
	const size_t at = size == sizeof(struct rm_unload) ?
				  offsetof(struct rm_unload, name) :
				  offsetof(struct rm_module_manifest, name);

	memset(name, 0, RM_NAME_SIZE);
	if (size >= at + RM_NAME_SIZE)
		memcpy(name, (const char *)bytes + at, RM_NAME_SIZE - 1);
}

enum rushmore_status
rushmore_get_modules(struct rushmore_loaded_modules *modules)
{
	struct rm_module_identity loaded[RM_MAX_MODULES];
	size_t size = sizeof(loaded);
	const enum rushmore_status status =
		rushmore__ask(RM_PTA_MODULES, loaded, &size);

	modules->count = status ? 0 : size / sizeof(*loaded);
	for (size_t i = 0; i < modules->count; i++) {
		struct rushmore_loaded_module *module = &modules->all[i];

		*module = (struct rushmore_loaded_module){
			.version = loaded[i].version,
			.draws = loaded[i].flags & RM_MODULE_DRAW,
			.reads = loaded[i].flags & RM_MODULE_READ,
			.callable = loaded[i].flags & RM_MODULE_CALLABLE,
			.pinned = loaded[i].flags & RM_MODULE_PINNED,
		};
		memcpy(module->name, loaded[i].name, sizeof(module->name) - 1);
		memcpy(module->hash, loaded[i].hash, sizeof(module->hash));
	}
	return status;
}
