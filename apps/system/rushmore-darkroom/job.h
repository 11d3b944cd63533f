/* SPDX-License-Identifier: BSD-2-Clause */
/* One job, from one file to another, through the module. */
#ifndef DARKROOM_JOB_H
#define DARKROOM_JOB_H

#include <rushmore/darkroom.h>
#include <rushmore/modules.h>

struct engine {
	struct rushmore_module *module;
	struct darkroom_identity identity;
	/* During a job. */
	int source, result;
	int error; /* the errno of a write that failed */
};

enum rushmore_status engine_start(struct engine *engine, struct rushmore *rm);
enum rushmore_status engine_run(struct engine *engine, int source, int result,
				struct darkroom_sealed_request *request,
				struct darkroom_outcome *outcome);

#endif
