// SPDX-License-Identifier: BSD-2-Clause
/* A module's saved data, which the app's library keeps for it. */
#include <string.h>

#include "sdk.h"

#define FILE_NAMES 3 /* beside crypto.c's kinds of key */

static enum rushmore_status ask(enum rm_call_out_kind kind, const char *name,
				struct rm_call_out *call)
{
	uint8_t file[RM_KEY_SIZE];

	rm__derive_key(file, FILE_NAMES, name);
	memcpy(call->words, file, sizeof(call->words));
	return rm__call_out(kind, call);
}

enum rushmore_status rm_module_save(const char *name, const void *data,
				    size_t size)
{
	struct rm_call_out call = { .out_size = size + RM_ENCRYPTION_OVERHEAD };
	enum rushmore_status status;
	void *sealed;

	if (size > RM_MAX_SAVED_SIZE)
		return RUSHMORE_E_TOO_LARGE;
	if (!(call.out = sealed = rm_module_scratch(call.out_size)))
		return RUSHMORE_E_MODULE_MEMORY;
	rm__seal(RM_SAVED_MAGIC, name, sealed, data, size);
	status = ask(RM_OUT_SAVE, name, &call);
	rm__free_scratch(sealed);
	return status;
}

enum rushmore_status rm_module_load(const char *name, void *data, size_t *size)
{
	const size_t room =
		(*size < RM_MAX_SAVED_SIZE ? *size : RM_MAX_SAVED_SIZE) +
		RM_ENCRYPTION_OVERHEAD;
	struct rm_call_out call = { .in = rm_module_scratch(room),
				    .in_size = room };
	enum rushmore_status status;

	*size = 0;
	if (!call.in)
		return RUSHMORE_E_MODULE_MEMORY;
	status = ask(RM_OUT_LOAD, name, &call) ?:
			 rm__open(RM_SAVED_MAGIC, name, data, call.in,
				  call.in_size);
	if (!status)
		*size = call.in_size - RM_ENCRYPTION_OVERHEAD;
	rm__free_scratch(call.in);
	return status;
}

enum rushmore_status rm_module_delete(const char *name)
{
	return ask(RM_OUT_DELETE, name, &(struct rm_call_out){ 0 });
}
