// SPDX-License-Identifier: BSD-2-Clause
/* The keeper and the starter, which the firmware carries as bytes, and their instances. */
#include <hal/lock.h>
#include <hal/platform.h>
#include <initcall.h>
#include <monitor/instance.h>
#include <sandbox/keeper.h>
#include <string.h>

#include "table.h"

_Static_assert(
	SB_INSTANCES + 1 + CFG_NUM_THREADS <= RM_SHIELD_SPACES,
	"there is always a space for the touch driver, and for the keeper");

extern const uint8_t sb_keeper[], sb_starter[], sb_starter_end[];

__asm__(".section .rodata.sb_programs, \"a\"\n"
	".balign 4\n"
	"sb_keeper: .incbin \"keeper.bin\"\n"
	"sb_starter: .incbin \"starter.bin\"\n"
	"sb_starter_end: .previous");

static struct program {
	struct rm_module_layout layout;
	mon_page_t pages[40]; /* as program.ld has it */
} keeper, starter;

static void load(struct program *it, const uint8_t *at, const uint8_t *end)
{
	const uint32_t masks = hal_lock();

	for (; at < end; at += HAL_PAGE_SIZE)
		it->pages[it->layout.code_pages++] = mon_page_of_code(at);
	it->layout.pages = it->layout.code_pages;
	hal_unlock(masks);
}

static TEE_Result start(void)
{
	struct mon_instance it;
	int64_t ticks = INT64_MAX;

	load(&keeper, sb_keeper, sb_starter);
	load(&starter, sb_starter, sb_starter_end);
	if (!mon_start_instance(&it, &starter.layout, starter.pages, NULL) ||
	    !mon_give_device(&it, hal_devices[RM_DEVICES]) ||
	    mon_run_instance(&it, &ticks))
		hal_panic("the display hardware does not answer");
	mon_free_instance(&it);
	return TEE_SUCCESS;
}
driver_init_late(start);

bool sb_run_keeper(struct sb_keeper_call *call)
{
	struct mon_instance it;
	int64_t ticks = INT64_MAX;
	bool done = mon_start_instance(&it, &keeper.layout, keeper.pages, NULL);
	uint8_t *theirs = (uint8_t *)mon_page_bytes(it.block) + SB_KEEPER_CALL;

	if (done) {
		memcpy(theirs, call, sizeof(*call));
		done = !mon_run_instance(&it, &ticks);
		memcpy(call, theirs, sizeof(*call));
	}
	mon_free_instance(&it);
	return done;
}
