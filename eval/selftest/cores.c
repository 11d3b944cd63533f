// SPDX-License-Identifier: BSD-2-Clause
/* Checks of the cores, their caches and their memory. */
#include <abi/panel.h>
#include <fcntl.h>
#include <imx6q/devices.h>
#include <imx6q/errata.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "selftest.h"

#define CACHED_BYTES (32 << 20)
/* The part of Linux's framebuffer that the panel does not show. */
#define SPARE_START (RM_LINUX_FB_BASE + RM_PANEL_WIDTH * RM_PANEL_HEIGHT * 4)
#define SPARE_BYTES (RM_LINUX_FB_BASE + RM_LINUX_FB_SIZE - SPARE_START)

#define TIMER_TOLERANCE 0.005
#define L2_CONTROL (IMX6_L2 + 0x100)
#define L2_CLEAN_BY_WAY (IMX6_L2 + 0x7bc)

static uint32_t pattern(size_t word, uint32_t flipped)
{
	return word * 0x9e3779b1U ^ flipped;
}

static size_t count_faults(volatile uint32_t *words, size_t count,
			   uint32_t flipped)
{
	size_t faults = 0;

	for (size_t i = 0; i < count; i++)
		words[i] = pattern(i, flipped);
	usleep(250000); /* several refreshes */
	for (size_t i = 0; i < count; i++)
		faults += words[i] != pattern(i, flipped);
	return faults;
}

bool memory_holds_patterns(void)
{
	void *uncached =
		mmap(NULL, SPARE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
		     open("/dev/mem", O_RDWR | O_SYNC), SPARE_START);
	void *cached = malloc(CACHED_BYTES);
	size_t faults = 0;

	REQUIRE(cached && uncached != MAP_FAILED);
	for (int round = 0; round < 2; round++)
		faults += count_faults(cached, CACHED_BYTES / 4, -round) +
			  count_faults(uncached, SPARE_BYTES / 4, -round);
	free(cached);
	if (faults)
		note("%zu words differ", faults);
	return !faults;
}

bool all_cores_run(void)
{
	return sysconf(_SC_NPROCESSORS_ONLN) == RM_CORES;
}

bool errata_are_worked_round(void)
{
	for (int core = 0; core < sysconf(_SC_NPROCESSORS_ONLN); core++) {
		uint32_t diagnostic;

		run_on_core(core);
		REQUIRE(read_cp15(0, 15, 0, 1, &diagnostic));
		if (~diagnostic & IMX6_A9_WORKAROUNDS) {
			note("core %d has %#x", core, diagnostic);
			return false;
		}
	}
	return read_register(IMX6_MPCORE + IMX6_SCU_DIAGNOSTIC) &
	       IMX6_SCU_764369;
}

/* Of several tries, the one that Linux's clock brackets most closely. */
static uint32_t read_both_clocks(double *linux_seconds)
{
	double closest = 1e9;
	uint32_t secure = 0;

	for (int i = 0; i < 100; i++) {
		double before = seconds_now();
		uint32_t reading = probe(RM_PROBE_TIME);
		double gap = seconds_now() - before;

		if (gap < closest) {
			closest = gap;
			secure = reading;
			*linux_seconds = before + gap / 2;
		}
	}
	return secure;
}

bool timer_keeps_time(void)
{
	double start = 0, end = 0, rate;
	uint32_t first = read_both_clocks(&start), microseconds;

	sleep(1);
	microseconds = read_both_clocks(&end) - first;
	rate = microseconds / 1e6 / (end - start);
	note("%.4f seconds in each", rate);
	return rate > 1 - TIMER_TOLERANCE && rate < 1 + TIMER_TOLERANCE;
}

bool unmaps_reach_every_tlb(void)
{
	return is_stopped("outlast_secure_invalidation") &&
	       is_stopped("keep_stale_tlb_entry");
}

bool changed_code_runs(void)
{
	return is_stopped("run_stale_code");
}

bool outer_cache_is_ours(void)
{
	uint32_t ways = physical_address(L2_CLEAN_BY_WAY), busy = 0;

	for (int i = 0; i < 100 && !busy; i++) {
		kernel_write(ways, 0xffff);
		REQUIRE(kernel_read(ways, &busy));
	}
	return !busy && (read_register(L2_CONTROL) & 1);
}

/* A read tells: to try a write would be to make it. Such a register is never 0. */
static bool has_alias(uint32_t crn, uint32_t crm, uint32_t opc2)
{
	uint32_t real, other;

	REQUIRE(read_cp15(0, crn, crm, opc2, &real) && real);
	for (uint32_t n = 0; n < 8 * 16 * 8; n++) {
		if (n == (crm << 3 | opc2) ||
		    !read_cp15(n >> 7, crn, n >> 3 & 15, n & 7, &other) ||
		    other != real)
			continue;
		note("p15, %u, c%u, c%u, %u", n >> 7, crn, n >> 3 & 15, n & 7);
		return true;
	}
	return false;
}

bool registers_have_one_encoding(void)
{
	/* SCTLR, TTBR0, TTBR1, TTBCR, DACR, PRRR, NMRR, VBAR and CONTEXTIDR. */
	static const uint8_t registers[][3] = {
		{ 1, 0, 0 },  { 2, 0, 0 },  { 2, 0, 1 },
		{ 2, 0, 2 },  { 3, 0, 0 },  { 10, 2, 0 },
		{ 10, 2, 1 }, { 12, 0, 0 }, { 13, 0, 1 },
	};

	for (size_t i = 0; i < COUNT(registers); i++)
		if (has_alias(registers[i][0], registers[i][1],
			      registers[i][2]))
			return false;
	return true;
}

bool debug_is_off(void)
{
	return is_stopped("breakpoint_in_gate");
}
