// SPDX-License-Identifier: BSD-2-Clause
/* What the app may count on in any result, whatever Linux has said. */
#include <asm-generic/poll.h>
#include <linux/prctl.h>

#include "harness.h"

#define LAST_ERROR 133
#define LAST_POSSIBLE_ERROR 4095
#define MSG_TRUNC 0x20
#define LONGEST_ADDRESS 128

static int64_t last_seconds;
static uint32_t last_ns;

static uint8_t byte_at(uint32_t address)
{
	return (uint8_t)peek(address);
}

static bool asks_for_whole_size(const struct call *call)
{
	switch (call->form.number) {
	case __NR_recv:
	case __NR_recvfrom:
		return call->args[3] & MSG_TRUNC;
	case __NR_recvmsg:
		return call->args[2] & MSG_TRUNC;
	default:
		return call->form.result.kind == 'q' &&
		       (!call->asked || call->is_odd);
	}
}

static void check_number(const struct call *call)
{
	const char kind = call->form.result.kind;

	RULE(kind != 'e');
	if (kind == '0')
		RULE(call->result == 0);
	if ((kind == 'c' || kind == 'q') && !asks_for_whole_size(call))
		RULE((uint32_t)call->result <= call->asked);
	if (call->is_random)
		RULE((uint32_t)call->result <= call->random_bytes);
}

static void check_polled(const struct call *call, uint32_t at)
{
	int32_t ready = 0;

	for (uint32_t i = 0; i < call->count; i++, at += 8) {
		const uint16_t asked = call->before[2 * i + 1];
		const uint16_t got = peek(at + 4) >> 16;

		RULE(peek(at) == call->before[2 * i] &&
		     (uint16_t)peek(at + 4) == asked);
		RULE(!(got & ~(asked | POLLERR | POLLHUP | POLLNVAL)));
		ready += got != 0;
	}
	RULE(call->result == ready);
}

static void check_entries(uint32_t at, uint32_t end)
{
	for (uint32_t size; at < end; at += size) {
		char entry[512];

		size = peek(at + 16) & 0xffff;
		RULE(size > 19 && size <= end - at);
		memory_get(entry, at, size);
		RULE(memchr(entry + 19, 0, size - 19));
	}
}

static void check_output(const struct call *call, unsigned int i)
{
	const struct parameter is = call->form.args[i];
	const uint32_t at = call->args[i];

	switch (is.kind) {
	case 'o': {
		const bool is_filled = peek(at + is.size - 4) != MARKER_WORD;

		RULE(is_filled);
		break;
	}
	case 'T':
	case 'U':
		RULE(peek(at + is.size / 2) < SECOND);
		break;
	case 'A':
		RULE(peek(call->args[i + 1]) <=
		     HAL_MAX(call->before[0], LONGEST_ADDRESS));
		break;
	case 'X':
		RULE(peek(call->args[i + 1]) <= call->before[0]);
		break;
	case 'R':
		RULE(peek(at + 20) <= (call->before[4] ? call->before[5] : 0));
		RULE(peek(at) == call->before[0] &&
		     peek(at + 8) == call->before[2] &&
		     peek(at + 16) == call->before[4]);
		break;
	case 'P':
		check_polled(call, at);
		break;
	case 'F':
		for (uint32_t j = 0; j < 4 && 32 * j < call->count; j++)
			RULE(!(peek(at + 4 * j) & ~call->before[4 * i + j]));
		break;
	}
}

static void check_clock(uint32_t clock, uint32_t at, uint32_t size)
{
	const uint32_t ns = peek(at + size / 2);
	int64_t seconds = (int32_t)peek(at);
	bool never_goes_back;

	if (clock != 1 && clock != 4 && clock != 6 && clock != 7)
		return;
	if (size == 16)
		memory_get(&seconds, at, sizeof(seconds));
	never_goes_back = seconds > last_seconds ||
			  (seconds == last_seconds && ns >= last_ns);
	RULE(never_goes_back);
	last_seconds = seconds;
	last_ns = ns;
}

static void check_by_call(const struct call *call)
{
	const uint32_t *args = call->args;

	switch (call->form.number) {
	case __NR_getcwd:
		RULE(call->result && !byte_at(args[0] + call->result - 1));
		break;
	case __NR_uname:
		for (uint32_t field = 1; field <= 6; field++)
			RULE(!byte_at(args[0] + 65 * field - 1));
		break;
	case __NR_prctl:
		RULE(args[0] != PR_GET_NAME || !byte_at(args[1] + 15));
		break;
	case __NR_getdents64:
		check_entries(args[1], args[1] + call->result);
		break;
	case __NR_clock_gettime:
	case __NR_clock_gettime64:
		check_clock(args[0], args[1], call->form.args[1].size);
		break;
	case __NR_nanosleep:
		RULE(secure_time - call->began >= call->duration);
		break;
	}
}

void results_check(const struct call *call)
{
	const bool is_any = call->form.result.kind == 'x';

	if (call->form.result.kind == '-' || call->result == RM_SHIELD_RESTART)
		return;
	RULE(is_any || call->result >= -LAST_ERROR);
	if (call->result < 0 && call->result >= -LAST_POSSIBLE_ERROR)
		return;
	check_number(call);
	if (call->is_odd)
		return;
	for (unsigned int i = 0; i < 6; i++)
		if (call->args[i])
			check_output(call, i);
	check_by_call(call);
}
