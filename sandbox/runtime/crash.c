// SPDX-License-Identifier: BSD-2-Clause
/* The end of an app that has crashed. A release tells Linux only the signal. */
#include "access.h"
#include "regions.h"
#include "signal.h"
#include "thread.h"

#ifdef CFG_RM_PROBE
#define STDERR 2
#define MOST_CALLERS 32
#define MOST_STACK 0x10000U

struct report {
	char text[640];
	uint32_t size;
};

static void add(struct report *report, const char *text)
{
	while (*text)
		report->text[report->size++] = *text++;
}

static void add_address(struct report *report, const char *text,
			uint32_t address)
{
	add(report, text);
	add(report, " 0x");
	for (int shift = 28; shift >= 0; shift -= 4)
		report->text[report->size++] =
			"0123456789abcdef"[address >> shift & 0xf];
}

static const char *name_of(uint32_t signal)
{
	return signal == SIGSEGV ? "SIGSEGV" :
	       signal == SIGBUS	 ? "SIGBUS" :
	       signal == SIGILL	 ? "SIGILL" :
	       signal == SIGTRAP ? "SIGTRAP" :
				   "SIGABRT";
}

/* Whether the word points just after a BL or a BLX in the app's code. */
static bool is_return_address(uint32_t word)
{
	const struct rt_region *region = rt_region_at(word);
	uint32_t before;

	if (!region || region->kind != RT_CODE ||
	    !rt_get(before, (word & ~1U) - sizeof(before)))
		return false;
	if (word & 1)
		return (before & 0xc000f800) == 0xc000f000 ||
		       (before & 0xff870000) == 0x47800000;
	return !(word % 4) && ((before & 0x0f000000) == 0x0b000000 ||
			       (before & 0xfe000000) == 0xfa000000 ||
			       (before & 0x0ffffff0) == 0x012fff30);
}

/* C has no unwinding tables by default, so this looks for them on the stack. */
static void add_callers(struct report *report, const struct rm_shield_regs *app)
{
	uint32_t word = app->lr, last = 0, found = 0;

	for (uint32_t at = 0; at < MOST_STACK && found < MOST_CALLERS;
	     at += sizeof(word)) {
		if (word != last && is_return_address(word)) {
			/* Within the call, so that it has the call's line. */
			add_address(report, "",
				    (word & ~1U) - 2 - rt_load_bias);
			last = word;
			found++;
		}
		if (!rt_get(word, app->sp + at))
			break;
	}
}

static void report_crash(struct rt_thread *thread, uint32_t signal,
			 uint32_t address)
{
	const uint32_t at = thread->bounce + RT_SCRATCH;
	struct report report = { .size = 0 };

	add(&report, "rushmore: a shielded app got ");
	add(&report, name_of(signal));
	add_address(&report, " at", address);
	add_address(&report,
		    "\nbacktrace:", thread->block->app.pc - rt_load_bias);
	rt_lock();
	add_callers(&report, &thread->block->app);
	rt_unlock();
	add(&report, "\n");
	if (rt_write(at, report.text, report.size))
		rt_host(write, STDERR, at, report.size);
}
#else
#define report_crash(thread, signal, address) ((void)(address))
#endif

void rt_crash(struct rt_thread *thread, uint32_t signal, uint32_t address)
{
	report_crash(thread, signal, address);
	rt_end_process(thread, signal);
}
