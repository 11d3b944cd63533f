// SPDX-License-Identifier: BSD-2-Clause
/* What modules cost an app: a call, a transform, a whole job of Darkroom's, and nothing. */
#include <abi/rights.h>
#include <stdio.h>
#include <string.h>

#include "../../../apps/system/rushmore-darkroom/job.h"
#include "jobs.h"

#define NO_SUCH_COMMAND 0xffff

static struct rushmore *rm;
static struct rushmore_module *lender;
static struct rushmore_invocation invocation;
static struct engine engine;
static struct darkroom_sealed_request request;

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static struct rushmore_buffer read_file(const char *path, void *bytes,
					size_t room)
{
	FILE *file = fopen(path, "rb");
	const size_t size = file ? fread(bytes, 1, room, file) : 0;

	if (!size || fclose(file))
		err(1, "%s", path);
	return (struct rushmore_buffer){ bytes, size, RUSHMORE_IN };
}

/* The service refuses it at once, so only the channel's work is left. */
static void empty_request(void)
{
	struct rushmore_call call = { RM_DEFAULT_SERVICE_UUID,
				      .command = NO_SUCH_COMMAND };

	if (rushmore_invoke(rm, &call) != RUSHMORE_E_BAD_COMMAND)
		errx(1, "the request was not refused");
}

static void call(void)
{
	check(rushmore_call_module(lender, &invocation));
}

static void job(int source, int result)
{
	struct darkroom_outcome outcome;

	check(engine_run(&engine, source, result, &request, &outcome));
	if (outcome.problem)
		errx(1, "the job had problem %u", outcome.problem);
}

static void measure_transform(const char *hash_path, const char *work_path)
{
	static uint8_t hash[32], work[256];
	int64_t preparing;

	invocation = (struct rushmore_invocation){
		"transform",
		.buffers = { read_file(hash_path, hash, sizeof(hash)),
			     read_file(work_path, work, sizeof(work)) }
	};
	preparing = cost_of(call, 8);
	invocation.words[0] = true;
	report("transform", cost_of(call, 1) - preparing);
}

int main(int argc, char **argv)
{
	const char *what = argc > 1 ? argv[1] : "";

	check(rushmore_connect(&rm));
	if (strcmp(what, "alone") != 0)
		check(rushmore_register(rm, "lender", NULL, &lender));
	if (!strcmp(what, "alone") || !strcmp(what, "idle")) {
		measure_other_work(6);
	} else if (!strcmp(what, "call")) {
		invocation.entry = "nothing";
		report("request", cost_of(empty_request, 50));
		report("call", cost_of(call, 50));
	} else if (argc == 4 && !strcmp(what, "transform")) {
		measure_transform(argv[2], argv[3]);
	} else if (!strcmp(what, "key")) {
		check(engine_start(&engine, rm));
		for (int i = 0; i < 32; i++)
			printf("%d %d\n", i, engine.identity.box_key[i]);
	} else if (argc == 4 && !strcmp(what, "job")) {
		check(engine_start(&engine, rm));
		read_file(argv[3], &request, sizeof(request));
		report("job", cost_of_job(argv[2], job));
	} else {
		errx(2,
		     "usage: alone | idle | call | transform HASH WORK | key | job ITEM REQUEST");
	}
	return 0;
}
