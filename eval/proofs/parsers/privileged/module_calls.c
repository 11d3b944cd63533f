// SPDX-License-Identifier: BSD-2-Clause
/*
 * A request to a module, from an app or from another module. The module makes any calls,
 * any number of them, and rewrites all of its block whenever it can.
 */
#include <sandbox/modules.h>

/* A call of one module to another is a case of this proof, so it need not be followed. */
static enum rushmore_status call_another(const struct rm_caller *caller,
					 struct rm_call *call, sb_core *core);
static uint64_t now;

#include "../../../../sandbox/privileged/calls.c"

/* As the runtime's clock assumes too: 146 years. */
#define LAST_TICK ((1ULL << 62) / HAL_NS_PER_TICK)

struct mon_process mon_processes[MON_PROCESSES];

static struct sb_instance instance;
static struct mon_instance other_module;
static struct rm_module_block block;
static struct rm_caller asker;
static struct rm_call request;
static uint32_t private_buffer[2];
static bool is_claimed, has_loan, has_failed;

static bool lies_in(uintptr_t at, size_t size, uintptr_t start, size_t room)
{
	return at - start <= room && size <= room - (at - start);
}

static bool is_payload(uintptr_t at, size_t size)
{
	return lies_in(at, size, (uintptr_t)request.payload,
		       request.payload_size);
}

static bool is_private_buffer(struct mon_place place, size_t size)
{
	return place.app == &mon_processes[asker.slot] &&
	       lies_in(place.at, size, private_buffer[0], private_buffer[1]);
}

bool mon_copy(struct mon_place to, struct mon_place from, size_t size)
{
	const struct mon_place own = to.instance ? to : from;
	const struct mon_place theirs = to.instance ? from : to;

	HOLDS(own.instance == &instance.machine && !theirs.instance);
	HOLDS(theirs.app || is_payload(theirs.at, size));
	HOLDS(!theirs.app || is_private_buffer(theirs, size));
	REACHES(size && theirs.app);
	REACHES(size && !theirs.app);
	block = ANY(struct rm_module_block);
	return ANY(bool);
}

/* What main() gives, and privileged/commands takes. */
static void check_request(const struct rm_caller *caller,
			  const struct rm_call *call)
{
	HOLDS(caller->slot == asker.slot &&
	      caller->may_read == asker.may_read &&
	      caller->may_draw == asker.may_draw);
	HOLDS(caller->module == &instance.machine &&
	      caller->module_flags == instance.identity.flags);
	HOLDS(call->args_size <= RM_MAX_ARGS);
	HOLDS(!__CPROVER_same_object(call->args, &block));
	READS(call->service, RM_UUID_SIZE);
	READS(call->args, RM_MAX_ARGS);
	MAY_WRITE(call->result, RM_MAX_RESULT);
}

static enum rushmore_status answer(struct rm_call *call)
{
	block = ANY(struct rm_module_block);
	call->result_size = ANY(size_t);
	return ANY(enum rushmore_status);
}

static enum rushmore_status call_another(const struct rm_caller *caller,
					 struct rm_call *call, sb_core *core)
{
	check_request(caller, call);
	HOLDS(!asker.module && !call->payload_size);
	REACHES(call->args_size == RM_MAX_ARGS);
	return answer(call);
}

static enum rushmore_status serve(const struct rm_caller *caller,
				  struct rm_call *call)
{
	check_request(caller, call);
	HOLDS(is_payload((uintptr_t)call->payload, call->payload_size));
	REACHES(call->payload_size);
	return answer(call);
}

uint64_t hal_timer_now(void)
{
	const uint64_t later = ANY(uint64_t);

	GIVEN(later >= now && later <= LAST_TICK);
	return now = later;
}

enum rushmore_status mon_run_instance(struct mon_instance *machine,
				      int64_t *ticks)
{
	const uint64_t began = hal_timer_now();

	HOLDS(machine == &instance.machine && is_claimed);
	if (*ticks < 0)
		return RUSHMORE_E_MODULE_TIMEOUT;
	*ticks -= (int64_t)(hal_timer_now() - began);
	block = ANY(struct rm_module_block);
	return ANY(enum rushmore_status);
}

enum rushmore_status sb_claim(const struct rm_caller *caller, const uint8_t *id,
			      struct sb_instance **found)
{
	READS(id, caller->module ? RM_DIGEST_SIZE : RM_UUID_SIZE);
	if (ANY(bool))
		return ANY(enum rushmore_status) ?: RUSHMORE_E_NO_SERVICE;
	/* Only a callable module is given to another, and keeper/module proves the rest. */
	GIVEN(!caller->module || !instance.machine.lent);
	*found = &instance;
	is_claimed = true;
	return RUSHMORE_OK;
}

bool mon_lend(struct mon_instance *machine, struct mon_instance *lender)
{
	const bool works = ANY(bool);

	HOLDS(lender ? lender == &other_module : has_loan);
	has_loan = lender;
	has_failed |= !works;
	return works;
}

void sb_let_go(struct sb_instance *it, bool ends_it)
{
	HOLDS(it == &instance && is_claimed && !has_loan);
	HOLDS(ends_it || !has_failed);
	is_claimed = false;
}

void sb_log_end(const struct mon_instance *machine, enum rushmore_status why)
{
}

void *page_bytes(mon_page_t page)
{
	HOLDS(page == instance.machine.block);
	return &block;
}

int main(void)
{
	uint32_t args[RM_MAX_ARGS / sizeof(uint32_t)];
	uint8_t service[RM_DIGEST_SIZE], result[RM_MAX_RESULT];

	is_claimed = has_loan = has_failed = false;
	GIVEN(asker.slot < RM_MAX_CALLERS && request.args_size <= RM_MAX_ARGS);
	asker.module = ANY(bool) ? &other_module : NULL;
	request.service = service;
	request.args = args;
	request.result = result;
	request.result_size = 0;
	private_buffer[0] = private_buffer[1] = 0;
	if (!asker.module && request.command > RM_MODULE_UNREGISTER) {
		private_buffer[0] = args[0];
		private_buffer[1] = args[1];
	}

	const enum rushmore_status status = sb_call(&asker, &request, serve);

	HOLDS(!is_claimed && request.result_size <= RM_MAX_RESULT);
	REACHES(!status && asker.module &&
		request.result_size == RM_MAX_RESULT);
}
