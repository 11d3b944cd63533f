// SPDX-License-Identifier: BSD-2-Clause
#include "job.h"

#include <errno.h>
#include <unistd.h>

static enum rushmore_status serve(void *context, struct rushmore_call_out *call)
{
	struct engine *engine = context;
	const bool is_read = call->command == DARKROOM_READ;
	const size_t size = is_read ? call->room : call->size;
	size_t done = 0;
	ssize_t part = 1;

	for (; done < size && part > 0; done += part > 0 ? part : 0) {
		char *bytes = (char *)call->data + done;
		const off_t offset = (off_t)call->words[0] + (off_t)done;

		part = is_read ? pread(engine->source, bytes, size - done,
				       offset) :
				 pwrite(engine->result, bytes, size - done,
					offset);
	}
	engine->error = part < 0 ? errno : 0;
	call->answer_size = is_read ? done : 0;
	return done == size ? RUSHMORE_OK : RUSHMORE_E_FILE;
}

enum rushmore_status engine_start(struct engine *engine, struct rushmore *rm)
{
	const struct rushmore_module_options options = { serve, engine, NULL };
	struct rushmore_invocation call = {
		"identify",
		.buffers = { { &engine->identity, sizeof(engine->identity),
			       RUSHMORE_OUT } }
	};

	return rushmore_register(rm, DARKROOM_MODULE, &options, &engine->module) ?:
		       rushmore_call_module(engine->module, &call);
}

enum rushmore_status engine_run(struct engine *engine, int source, int result,
				struct darkroom_sealed_request *request,
				struct darkroom_outcome *outcome)
{
	struct rushmore_invocation call = {
		"run",
		.buffers = { { request, sizeof(*request), RUSHMORE_IN },
			     { outcome, sizeof(*outcome), RUSHMORE_OUT } }
	};

	engine->source = source;
	engine->result = result;
	return rushmore_call_module(engine->module, &call);
}
