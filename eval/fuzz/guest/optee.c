// SPDX-License-Identifier: BSD-2-Clause
/* The numbers and layouts are those of OP-TEE's optee_smc.h and optee_msg.h. */
#include "optee.h"

#include <abi/module.h>
#include <abi/probe.h>
#include <abi/trust.h>
#include <abi/wire.h>
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernel.h"

#define FAST_CALL 0xb2000000U
#define QUERY_CALL 0xbf00ff00U
#define YIELDING_CALL 0x32000000U
#define RETURN_FROM_RPC (YIELDING_CALL + 3)
#define CALL_WITH_ARG (YIELDING_CALL + 4)
#define CALL_WITH_RPC_ARG (YIELDING_CALL + 0x12)
#define THREAD_LIMIT 1
#define RPC 0xffff0000U
#define RPC_ALLOC RPC

#define PSCI 0x84000000U
#define PSCI_CPU_OFF (PSCI + 2)
#define PSCI_SYSTEM_OFF (PSCI + 8)
#define PSCI_SYSTEM_RESET (PSCI + 9)

enum {
	OPEN_SESSION,
	INVOKE,
	CLOSE_SESSION,
	COMMANDS = 10
};
enum {
	VALUE_IN = 1,
	VALUE_INOUT = 3,
	MEMORY_IN = 9,
	MEMORY_OUT,
	MEMORY_INOUT
};
#define META 0x100

struct message {
	uint32_t command, function, session, cancel, pad, result, origin, count;
	struct param {
		uint64_t kind, a, b, c;
	} params[4];
};

struct optee_pages {
	struct message message;
	uint8_t rpc_message[2048];
	uint8_t manifest[1024];
	uint32_t frames[FUZZ_APP_PAGES];
	struct rm_wire_request request;
};

#define PHYSICAL(client, member) \
	((client)->physical + offsetof(struct optee_pages, member))
#define MEMORY(direction, client, member)                     \
	((struct param){ direction, PHYSICAL(client, member), \
			 sizeof((client)->pages->member), 0 })

static size_t manifest_size;
static const uint32_t *app_frames;

/* Sees a yielding call through to its end, answering each RPC with no more. */
static uint32_t call(struct optee_client *client, struct attack_args args)
{
	client->calls++;
	for (;;) {
		uint32_t rpc;

		kernel_use(ATTACK_SMC, &args);
		rpc = args.r[0];
		if (rpc - RPC > 5)
			return rpc;
		args.r[0] = RETURN_FROM_RPC;
		if (rpc == RPC_ALLOC) {
			/* With no cookie, which Linux would take for a pointer. */
			args.r[1] = args.r[4] = args.r[5] = 0;
			args.r[2] = PHYSICAL(client, rpc_message);
		}
	}
}

/* Other cores may change the shared page, so this returns a copy. */
static struct message send(struct optee_client *client, uint32_t id,
			   const struct message *message)
{
	struct attack_args args = { .r = { id, 0, client->physical } };
	struct message answer;
	uint32_t result;

	client->pages->message = *message;
	do
		result = call(client, args);
	while (result == THREAD_LIMIT);
	answer = client->pages->message;
	answer.result |= result;
	return answer;
}

#define UUID_BYTES(low, middle, high, ...)                              \
	(low) >> 24, (low) >> 16 & 0xff, (low) >> 8 & 0xff, (low)&0xff, \
		(middle) >> 8, (middle)&0xff, (high) >> 8, (high)&0xff, \
		__VA_ARGS__

static struct message opening(void)
{
	static const uint8_t uuid[] = { RM_PTA_UUID_FIELDS(UUID_BYTES) };
	struct message message = { .command = OPEN_SESSION, .count = 2 };

	message.params[0].kind = message.params[1].kind = META | VALUE_IN;
	memcpy((uint8_t *)message.params + offsetof(struct param, a), uuid,
	       sizeof(uuid));
	return message;
}

static void close_session(struct optee_client *client, uint32_t session)
{
	send(client, CALL_WITH_RPC_ARG,
	     &(struct message){ .command = CLOSE_SESSION, .session = session });
}

static void reopen(struct optee_client *client)
{
	struct message message = opening();

	close_session(client, client->session);
	client->session = send(client, CALL_WITH_RPC_ARG, &message).session;
}

void optee_open(struct optee_client *client, unsigned int core,
		const void *manifest, size_t size, const uint32_t *frames)
{
	int memory = open("/dev/mem", O_RDWR);

	/* Linux hands out the pool from its start. */
	client->physical = RM_SHARED_POOL_BASE + RM_SHARED_POOL_SIZE -
			   (core + 1) * HAL_PAGE_SIZE;
	client->pages = mmap(NULL, HAL_PAGE_SIZE, PROT_READ | PROT_WRITE,
			     MAP_SHARED, memory, client->physical);
	if (client->pages == MAP_FAILED)
		err(2, "/dev/mem");
	close(memory);
	if (size > sizeof(client->pages->manifest))
		errx(2, "the manifest is too large");
	client->manifest = manifest;
	manifest_size = size;
	app_frames = frames;
	reopen(client);
}

void optee_close(struct optee_client *client)
{
	close_session(client, client->session);
}

static struct message invocation(const struct optee_client *client,
				 uint32_t command)
{
	struct message message = { .command = INVOKE,
				   .function = command,
				   .session = client->session,
				   .count = 4,
				   .params[0].kind = VALUE_INOUT };
	struct param *params = message.params;

	if (command == RM_PTA_REQUEST) {
		params[1] = MEMORY(MEMORY_INOUT, client, request);
		params[2] = MEMORY(MEMORY_IN, client, manifest);
	} else if (command == RM_PTA_IDENTITY || command == RM_PTA_COUNTERS ||
		   command == RM_PTA_MODULES) {
		params[1] = MEMORY(MEMORY_OUT, client, request);
	} else if (command == RM_PTA_SET_POLICY || command == RM_PTA_LOAD) {
		params[1] = MEMORY(MEMORY_IN, client, request);
	} else if (command == RM_PTA_REPORT) {
		params[1] = MEMORY(MEMORY_INOUT, client, request);
		params[1].b = sizeof(struct rm_report);
	} else if (command == RM_PTA_UNLOAD) {
		params[1] = MEMORY(MEMORY_IN, client, request);
		params[1].b = sizeof(struct rm_unload);
	} else if (command == RM_PTA_LAUNCH) {
		/* A spoilt message may have had them overwritten. */
		memcpy(client->pages->manifest, client->manifest,
		       manifest_size);
		memcpy(client->pages->frames, app_frames,
		       sizeof(client->pages->frames));
		params[1] = MEMORY(MEMORY_IN, client, manifest);
		params[1].b = manifest_size;
		params[2] = MEMORY(MEMORY_IN, client, frames);
	}
	return message;
}

static uint32_t launched(const struct message *answer)
{
	return answer->command == INVOKE && answer->function == RM_PTA_LAUNCH &&
			       !answer->result && !answer->params[0].a ?
		       answer->params[0].b :
		       0;
}

static uint32_t invoke(struct optee_client *client, uint32_t command)
{
	struct message message = invocation(client, command);

	message = send(client, CALL_WITH_RPC_ARG, &message);
	if (message.result)
		reopen(client);
	return launched(&message);
}

void optee_reap(struct optee_client *client)
{
	invoke(client, RM_PTA_REAP);
}

uint32_t optee_launch(struct optee_client *client)
{
	return invoke(client, RM_PTA_LAUNCH);
}

uint32_t optee_fuzz_message(struct optee_client *client, struct fuzz_step *step,
			    const struct fuzz_names *names)
{
	struct message message =
		invocation(client, fuzz_byte(step) % (RM_PTA_REPORT + 3));
	struct rm_wire_request request = { .version = RM_WIRE_VERSION };
	struct param *param = &FUZZ_PICK(step, message.params);
	uint8_t choice = fuzz_byte(step) % 16;

	if (choice == 0)
		message = opening();
	else if (choice == 1)
		message.command = fuzz_byte(step) % COMMANDS;
	else if (choice == 2)
		param->kind = fuzz_byte(step) % 16 | fuzz_byte(step) % 4 << 8;
	else if (choice == 3)
		param->a = fuzz_frame(step, names);
	fuzz_spoil(step, &message, sizeof(message));
	request.session = FUZZ_PICK(step, names->sessions);
	fuzz_spoil(step, &request, offsetof(struct rm_wire_request, args));
	client->pages->request = request;

	message = send(client, choice == 4 ? CALL_WITH_ARG : CALL_WITH_RPC_ARG,
		       &message);
	if (message.command == OPEN_SESSION && !message.result)
		close_session(client, message.session);
	return launched(&message);
}

static uint32_t argument(const struct optee_client *client,
			 struct fuzz_step *step)
{
	uint8_t choice = fuzz_byte(step);

	if (choice < 128)
		return choice % 2 * (choice / 2 % 4);
	if (choice < 192)
		return PHYSICAL(client, request) + fuzz_byte(step);
	return fuzz_number(step);
}

void optee_fuzz_smc(struct optee_client *client, struct fuzz_step *step)
{
	static const uint32_t ranges[] = {
		FAST_CALL,  FAST_CALL, YIELDING_CALL,
		QUERY_CALL, PSCI,      RM_SMC_PROBE
	};
	uint32_t range = FUZZ_PICK(step, ranges);
	struct attack_args args = { 0 };

	args.r[0] = fuzz_mostly(step, range + fuzz_byte(step) % 24);
	/* Linux may turn the board off, and the monitor's calls need more care. */
	if (args.r[0] == PSCI_CPU_OFF || args.r[0] == PSCI_SYSTEM_OFF ||
	    args.r[0] == PSCI_SYSTEM_RESET ||
	    args.r[0] - RM_SMC_BASE < RM_SMC_COUNT)
		return;
	for (int i = 1; i < 8; i++)
		args.r[i] = argument(client, step);
	if (range == RM_SMC_PROBE && !fuzz_one_in(step, 4)) {
		args.r[0] = RM_SMC_PROBE;
		args.r[1] =
			fuzz_mostly(step, fuzz_byte(step) % (RM_PROBES + 1));
	}
	call(client, args);
}
