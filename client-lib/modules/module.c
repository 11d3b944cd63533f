// SPDX-License-Identifier: BSD-2-Clause
/* Registers a module, calls it, and answers when it calls out. See abi/invocation.h. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../display/connection.h"

_Static_assert(RUSHMORE_MAX_BUFFERS == RM_MAX_BUFFERS &&
		       RUSHMORE_IN == RM_BUFFER_IN &&
		       RUSHMORE_OUT == RM_BUFFER_OUT,
	       "one meaning");

struct rushmore_module {
	struct rushmore *rm;
	uint8_t service[RM_UUID_SIZE];
	struct rushmore_module_options options;
	char *folder;
	pthread_mutex_t lock;
	bool is_live, is_shielded;
	/* It is kept for the next call that needs one. */
	struct rushmore__buffer payload;
};

/* One call, from its invocation to its last answer. */
struct exchange {
	struct rushmore_module *module;
	struct rushmore_invocation *call;
	struct rm_invoke_args args;
	unsigned int count;
	size_t size; /* of the buffers together */
	uint8_t *private; /* where they are, or NULL if in the payload */
	size_t payload_size;
	struct rushmore__result result;
};

static enum rushmore_status send(struct exchange *x, uint32_t command,
				 const void *args, size_t size)
{
	const struct rushmore__request request = { x->module->service,
						   command,
						   args,
						   size,
						   { &x->module->payload, 0,
						     x->payload_size } };

	return rushmore__call_in_turn(x->module->rm, &request, &x->result);
}

static enum rushmore_status start(struct rushmore_module *module,
				  bool is_afresh)
{
	static const struct rm_private_buffer none;
	struct exchange x = { .module = module };
	enum rushmore_status status =
		is_afresh ? send(&x, RM_MODULE_UNREGISTER, NULL, 0) :
			    RUSHMORE_OK;

	status = status ?: send(&x, RM_MODULE_REGISTER, &none, sizeof(none));
	module->is_live = !status;
	module->is_shielded = x.result.size && x.result.data[0];
	return status;
}

static void free_module(struct rushmore_module *module)
{
	rushmore__channel_free(&module->payload);
	pthread_mutex_destroy(&module->lock);
	free(module->folder);
	free(module);
}

enum rushmore_status
rushmore_register(struct rushmore *rm, const char *name,
		  const struct rushmore_module_options *options,
		  struct rushmore_module **module)
{
	enum rushmore_status status = RUSHMORE_E_NO_MEMORY;
	const size_t length = strlen(name);
	struct rushmore_module *made;

	*module = NULL;
	if (!length || length > RM_UUID_SIZE || strchr(name, '/'))
		return RUSHMORE_E_BAD_ARGUMENT;
	if (!(made = malloc(sizeof(*made))))
		return status;
	*made = (struct rushmore_module){
		rm, .lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP
	};
	memcpy(made->service, name, length);
	if (options)
		made->options = *options;
	if (asprintf(&made->folder, "%s/%s",
		     made->options.folder ?: RUSHMORE_MODULE_FOLDER, name) < 0)
		made->folder = NULL;
	else
		status = start(made, false);
	if (status)
		free_module(made);
	else
		*module = made;
	return status;
}

void rushmore_unregister(struct rushmore_module *module)
{
	struct exchange x = { .module = module };

	if (!module)
		return;
	send(&x, RM_MODULE_UNREGISTER, NULL, 0);
	free_module(module);
}

static enum rushmore_status need_payload(struct exchange *x, size_t size)
{
	struct rushmore__buffer *payload = &x->module->payload, larger;
	enum rushmore_status status;

	if (size > payload->size) {
		if ((status = rushmore__channel_alloc(x->module->rm->channel,
						      size, &larger)))
			return status;
		rushmore__channel_free(payload);
		*payload = larger;
	}
	x->payload_size = payload->size;
	return RUSHMORE_OK;
}

static enum rushmore_status answer(struct exchange *x,
				   const struct rm_call_out_result *question,
				   struct rm_resume_args *resume)
{
	const struct rushmore_module *module = x->module;
	struct rushmore_call_out call = { question->command,
					  .data = module->payload.data,
					  .size = question->size,
					  .room = question->room };
	enum rushmore_status status = RUSHMORE_E_CALL_OUT;

	if (question->kind == RM_OUT_ROOM)
		return call.room > RM_MAX_BUFFERS_SIZE ?
			       RUSHMORE_E_TOO_LARGE :
			       need_payload(x, call.room);
	if (call.size > x->payload_size || call.room > x->payload_size ||
	    question->kind > RM_OUT_DELETE)
		return RUSHMORE_E_BAD_ARGUMENT;
	memcpy(call.words, question->words, sizeof(call.words));
	if (question->kind != RM_OUT_HANDLER)
		status = rushmore__serve_saved(module->folder, question->kind,
					       &call);
	else if (module->options.handler)
		status =
			module->options.handler(module->options.context, &call);
	resume->value = call.value;
	resume->size = (uint32_t)call.answer_size;
	return status;
}

static enum rushmore_status describe(struct exchange *x)
{
	const struct rushmore_invocation *call = x->call;
	const size_t length = strlen(call->entry);

	if (length >= sizeof(x->args.entry))
		return RUSHMORE_E_NO_ENTRY;
	memcpy(x->args.entry, call->entry, length);
	memcpy(x->args.words, call->words, sizeof(call->words));
	for (; x->count < RM_MAX_BUFFERS && call->buffers[x->count].direction;
	     x->count++) {
		const struct rushmore_buffer *buffer = &call->buffers[x->count];

		if (buffer->direction > RUSHMORE_IN_OUT ||
		    buffer->size > RM_MAX_BUFFERS_SIZE - x->size)
			return RUSHMORE_E_BAD_ARGUMENT;
		x->args.forms[x->count] =
			(struct rm_buffer_form){ (uint32_t)buffer->size,
						 buffer->direction };
		x->size += RM_BUFFER_ROOM(buffer->size);
	}
	if (!x->size)
		return RUSHMORE_OK;
	if (!x->module->is_shielded)
		return need_payload(x, x->size);
	x->private = calloc(1, x->size);
	x->args.buffers =
		(struct rm_private_buffer){ (uint32_t)(uintptr_t)x->private,
					    (uint32_t)x->size };
	return x->private ? RUSHMORE_OK : RUSHMORE_E_NO_MEMORY;
}

static void copy_buffers(const struct exchange *x,
			 enum rushmore_direction direction)
{
	uint8_t *packed = x->private ?: x->module->payload.data;

	for (unsigned int i = 0; x->size && i < x->count; i++) {
		const struct rushmore_buffer *buffer = &x->call->buffers[i];

		if (buffer->size && buffer->direction & direction & RUSHMORE_IN)
			memcpy(packed, buffer->bytes, buffer->size);
		if (buffer->size &&
		    buffer->direction & direction & RUSHMORE_OUT)
			memcpy(buffer->bytes, packed, buffer->size);
		packed += RM_BUFFER_ROOM(x->args.forms[i].size);
	}
}

static enum rushmore_status take_result(const struct exchange *x)
{
	const struct rm_invoke_result *result = (const void *)x->result.data;

	if (x->result.size !=
	    offsetof(struct rm_invoke_result, sizes[x->count]))
		return RUSHMORE_E_BAD_REPLY;
	for (unsigned int i = 0; i < x->count; i++)
		if (result->sizes[i] > x->args.forms[i].size)
			return RUSHMORE_E_BAD_REPLY;
	for (unsigned int i = 0; i < x->count; i++)
		if (x->args.forms[i].direction & RUSHMORE_OUT)
			x->call->buffers[i].size = result->sizes[i];
	copy_buffers(x, RUSHMORE_OUT);
	x->call->value = result->value;
	return RUSHMORE_OK;
}

static enum rushmore_status run(struct exchange *x)
{
	enum rushmore_status status;

	copy_buffers(x, RUSHMORE_IN);
	status = send(x, RM_MODULE_INVOKE, &x->args,
		      offsetof(struct rm_invoke_args, forms[x->count]));
	while (status == RUSHMORE_E_CALL_OUT &&
	       x->result.size == sizeof(struct rm_call_out_result)) {
		struct rm_resume_args resume = { .buffers = x->args.buffers };

		resume.status =
			answer(x, (const void *)x->result.data, &resume);
		status = send(x, RM_MODULE_RESUME, &resume, sizeof(resume));
	}
	if (status && status < RUSHMORE_E_NO_SERVICE) {
		/* Linux may have kept that request, so nothing else may ever be at its address. */
		if (x->private)
			explicit_bzero(x->private, x->size);
		x->private = NULL;
		x->module->is_live = false;
	}
	if (status == RUSHMORE_E_MODULE_FAULT ||
	    status == RUSHMORE_E_MODULE_TIMEOUT ||
	    status == RUSHMORE_E_MODULE_ENDED)
		x->module->is_live = false;
	return status ?: take_result(x);
}

enum rushmore_status rushmore_call_module(struct rushmore_module *module,
					  struct rushmore_invocation *call)
{
	struct exchange x = { .module = module, .call = call };
	enum rushmore_status status;

	if (pthread_mutex_lock(&module->lock))
		return RUSHMORE_E_CALL_OUT;
	status = (module->is_live ? RUSHMORE_OK : start(module, true)) ?:
			 describe(&x)				       ?:
									 run(&x);
	pthread_mutex_unlock(&module->lock);
	if (x.private)
		explicit_bzero(x.private, x.size);
	free(x.private);
	return status;
}
