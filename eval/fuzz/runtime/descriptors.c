// SPDX-License-Identifier: BSD-2-Clause
/* The app's descriptors and epoll watches. A vforked child's are not its own. */
#include <linux/fcntl.h>

#include "harness.h"

#define KNOWN 1024
#define EPOLL_CTL_DEL 2
#define ALWAYS_REPORTED 0x18

enum state {
	CLOSED,
	/* Linux has opened it, but the app may not have heard. */
	HANDED_OUT,
	OPEN,
	RANDOM,
};

static uint8_t states[KNOWN];
static bool is_dup_target[KNOWN];

/* By the step that asked for each, which is also its data. */
static struct watch {
	bool is_live;
	uint32_t set, descriptor, events, since;
} watches[FUZZ_MAX_STEPS];

static enum state state_of(uint32_t descriptor)
{
	return descriptor < KNOWN ? states[descriptor] : CLOSED;
}

static void set_state(uint32_t descriptor, enum state state)
{
	if (descriptor < KNOWN && !self->is_vforked)
		states[descriptor] = state;
}

uint32_t descriptors_hand_out(void)
{
	uint32_t descriptor = 0;

	while (states[descriptor] || is_dup_target[descriptor])
		if (++descriptor == KNOWN)
			end_input();
	set_state(descriptor, HANDED_OUT);
	return descriptor;
}

void descriptors_opened(uint32_t descriptor)
{
	const bool is_new = self->is_vforked || state_of(descriptor) < OPEN;

	RULE(is_new);
	set_state(descriptor, OPEN);
}

static bool closes(const struct call *call, uint32_t descriptor)
{
	const uint32_t *args = call->args;

	if (call->form.number == __NR_close_range)
		return !args[2] && descriptor >= args[0] &&
		       descriptor <= args[1];
	return call->form.number == __NR_close && descriptor == args[0];
}

static bool is_dup_onto(const struct call *call)
{
	return call->form.number == __NR_dup2 || call->form.number == __NR_dup3;
}

void descriptors_before(struct call *call)
{
	const uint32_t number = call->form.number, *args = call->args;

	if (number == __NR_close || number == __NR_close_range)
		for (uint32_t descriptor = 0; descriptor < KNOWN; descriptor++)
			if (closes(call, descriptor))
				set_state(descriptor, CLOSED);
	if (is_dup_onto(call) && args[1] < KNOWN)
		is_dup_target[args[1]] = true;
	if (number == __NR_signalfd4 && ONE_IN(2))
		call->args[0] = -1;
	if (number == __NR_open && !(args[1] & (O_CREAT | __O_TMPFILE)))
		call->args[2] = MARKER_WORD;
	if ((number == __NR_recv || number == __NR_recvfrom) && ONE_IN(2))
		call->args[3] = ANY_OF(0, 0x20, 0x100, 0x120);
	call->is_random = number == __NR_getrandom ||
			  ((number == __NR_read || number == __NR_readv ||
			    number == __NR_pread64 || number == __NR_preadv) &&
			   state_of(args[0]) == RANDOM && !self->is_vforked);
}

static bool names_random(uint32_t path)
{
	char text[16] = { 0 };

	memory_get(text, path, sizeof(text) - 1);
	return !strcmp(text, "/dev/urandom") || !strcmp(text, "/dev/random");
}

static bool gives_random(const struct call *call)
{
	const uint32_t number = call->form.number;

	if (call->is_odd || call->has_waited)
		return false;
	if (number == __NR_open || number == __NR_openat)
		return names_random(call->args[number == __NR_openat]);
	return (number == __NR_dup || number == __NR_fcntl64 ||
		is_dup_onto(call)) &&
	       state_of(call->args[0]) == RANDOM;
}

static void take_rights(uint32_t at, uint32_t end)
{
	for (uint32_t size; at + 12 <= end; at += (size + 3) & -4) {
		size = peek(at);
		RULE(size >= 12 && size <= end - at);
		for (uint32_t i = 12; i + 4 <= size; i += 4)
			if (peek(at + 4) == 1 && peek(at + 8) == 1)
				descriptors_opened(peek(at + i));
	}
}

static void take_descriptors(const struct call *call)
{
	const bool is_random = gives_random(call);
	const uint32_t result = call->result, *args = call->args;

	if (is_dup_onto(call)) {
		RULE(result == args[1]);
		set_state(result, OPEN);
	} else if (call->form.number == __NR_signalfd4 && args[0] != ~0U) {
		RULE(result == args[0]);
	} else if (call->form.result.kind == 'd') {
		descriptors_opened(result);
	}
	if (is_random)
		set_state(result, RANDOM);
	for (unsigned int i = 0; i < 6 && !call->is_odd; i++) {
		if (call->form.args[i].kind == 'D') {
			descriptors_opened(peek(args[i]));
			descriptors_opened(peek(args[i] + 4));
		} else if (call->form.args[i].kind == 'R') {
			take_rights(call->before[4],
				    call->before[4] + peek(args[i] + 20));
		}
	}
}

static bool ends_watch(const struct call *call, const struct watch *watch)
{
	const uint32_t *args = call->args;

	if (call->form.number == __NR_epoll_ctl)
		return (call->result >= 0 || args[1] == EPOLL_CTL_DEL) &&
		       watch->set == args[0] && watch->descriptor == args[2];
	if (self->is_vforked || watch->since >= call->first_step)
		return false;
	if (is_dup_onto(call))
		return call->result >= 0 && args[0] != args[1] &&
		       (watch->set == args[1] || watch->descriptor == args[1]);
	return closes(call, watch->set) || closes(call, watch->descriptor);
}

/* The app may have freed what the data of any other watch points to. */
static void check_event(uint32_t set, uint32_t at)
{
	const struct watch *watch = &watches[peek(at + 8) % FUZZ_MAX_STEPS];

	RULE(peek(at + 8) < FUZZ_MAX_STEPS && peek(at + 12) == MARKER_WORD);
	RULE(watch->is_live && watch->set == set);
	RULE(!(peek(at) & ~(watch->events | ALWAYS_REPORTED)));
}

void descriptors_after(const struct call *call)
{
	const uint32_t *args = call->args;

	for (size_t i = 0; i < FUZZ_COUNT(watches); i++)
		if (watches[i].is_live && ends_watch(call, &watches[i]))
			watches[i].is_live = false;
	if (call->result < 0)
		return;
	take_descriptors(call);
	if (call->form.number == __NR_epoll_ctl && args[1] != EPOLL_CTL_DEL)
		watches[call->first_step] =
			(struct watch){ true, args[0], args[2], call->before[0],
					step_number };
	if (call->form.args[1].kind == 'E' && !call->is_odd)
		for (int32_t i = 0; i < call->result; i++)
			check_event(args[0], args[1] + 16 * i);
}
