// SPDX-License-Identifier: BSD-2-Clause
/* A call to an entry point: its buffers in, the function, and its buffers out. */
#include <string.h>

#include "sdk.h"

#define ARGS_SIZE(count) offsetof(struct rm_invoke_args, forms[count])

/* Only what the signed manifest lists can be called. */
static rm_entry_function *find_entry(const char name[28])
{
	const struct rm_module_entry *entry = RM__BLOCK->manifest.entries;

	for (size_t i = 0; i < RM_MODULE_MAX_ENTRIES && entry->address;
	     i++, entry++)
		if (!strncmp(entry->name, name, sizeof(entry->name)))
			return (rm_entry_function *)entry->address;
	return NULL;
}

/* Those that go in the given direction. */
static enum rushmore_status copy_buffers(const struct rm_invoke_args *args,
					 const struct rm_buffer *buffers,
					 unsigned int count, uint32_t direction)
{
	const uint32_t how = (args->buffers.address ? RM_COPY_PRIVATE : 0) |
			     (direction == RM_BUFFER_OUT ? RM_COPY_OUT : 0);
	enum rushmore_status status = RUSHMORE_OK;
	uint32_t offset = 0;

	for (unsigned int i = 0; !status && i < count; i++) {
		if (buffers[i].size > args->forms[i].size)
			return RUSHMORE_E_BAD_ARGUMENT;
		if (args->forms[i].direction & direction)
			status = rm__copy(buffers[i].bytes, offset,
					  buffers[i].size, how);
		offset += RM_BUFFER_ROOM(args->forms[i].size);
	}
	return status;
}

enum rushmore_status rm__invoke(void)
{
	struct rm_module_block *block = RM__BLOCK;
	const unsigned int count = (block->args_size - ARGS_SIZE(0)) /
				   sizeof(struct rm_buffer_form);
	struct rm_invocation call = { &block->caller, .buffer_count = count };
	struct rm_invoke_result *result = (void *)block->result;
	struct rm_invoke_args args;
	enum rushmore_status status;
	rm_entry_function *entry;

	if (count > RM_MAX_BUFFERS || block->args_size != ARGS_SIZE(count))
		return RUSHMORE_E_BAD_COMMAND;
	memcpy(&args, block->args, block->args_size);
	memcpy(call.words, args.words, sizeof(call.words));
	if (!(entry = find_entry(args.entry)))
		return RUSHMORE_E_NO_ENTRY;
	for (unsigned int i = 0; i < count; i++) {
		call.buffers[i].size = args.forms[i].size;
		if (!(call.buffers[i].bytes =
			      rm_module_scratch(args.forms[i].size)))
			return RUSHMORE_E_MODULE_MEMORY;
	}

	rm__may_call_out = !block->is_called_by_module;
	status = copy_buffers(&args, call.buffers, count, RM_BUFFER_IN) ?:
			 entry(&call);
	rm__may_call_out = false;
	status =
		status ?:
			 copy_buffers(&args, call.buffers, count, RM_BUFFER_OUT);

	result->value = call.value;
	for (unsigned int i = 0; i < count; i++)
		result->sizes[i] = call.buffers[i].size;
	block->result_size =
		status ? 0 : offsetof(struct rm_invoke_result, sizes[count]);
	return status;
}

static enum rushmore_status call_module(const uint8_t *hash, uint32_t command,
					size_t args_size)
{
	memcpy(RM__BLOCK->result, hash, RM_DIGEST_SIZE);
	RM__BLOCK->args_size = args_size;
	return rm__ask(RM_MODULE_CALL, command, 0, 0, 0);
}

enum rushmore_status rm_module_call(const uint8_t hash[RM_DIGEST_SIZE],
				    const char *entry, const uint32_t words[4],
				    uint32_t *value)
{
	struct rm_invoke_args *args = memset(RM__BLOCK->args, 0, ARGS_SIZE(0));
	const size_t length = strlen(entry);
	enum rushmore_status status;

	if (length >= sizeof(args->entry))
		return RUSHMORE_E_NO_ENTRY;
	memcpy(args->entry, entry, length);
	memcpy(args->words, words, sizeof(args->words));
	status = call_module(hash, RM_MODULE_INVOKE, ARGS_SIZE(0));
	*value = status ? 0 : *(const uint32_t *)RM__BLOCK->result;
	return status;
}

void rm_module_unregister(const uint8_t hash[RM_DIGEST_SIZE])
{
	call_module(hash, RM_MODULE_UNREGISTER, 0);
}
