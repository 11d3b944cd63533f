// SPDX-License-Identifier: BSD-2-Clause
/* The keeper's code, which the firmware carries as bytes, and an instance of it. */
#include <hal/lock.h>
#include <initcall.h>
#include <monitor/instance.h>
#include <sandbox/keeper.h>
#include <string.h>

#include "table.h"

#define MOST_PAGES 40 /* as keeper.ld has it */

_Static_assert(SB_INSTANCES + CFG_NUM_THREADS <= RM_SHIELD_SPACES,
	       "there is always a space for the keeper");

extern const uint8_t sb_keeper[], sb_keeper_end[];

__asm__(".section .rodata.sb_keeper, \"a\"\n"
	".balign 4\n"
	"sb_keeper: .incbin \"keeper.bin\"\n"
	"sb_keeper_end:\n"
	".previous");

static struct rm_module_layout layout;
static mon_page_t pages[MOST_PAGES];

static TEE_Result load_keeper(void)
{
	const uint32_t masks = hal_lock();

	for (const uint8_t *at = sb_keeper; at < sb_keeper_end;
	     at += HAL_PAGE_SIZE)
		pages[layout.pages++] = mon_page_of_code(at);
	layout.code_pages = layout.pages;
	hal_unlock(masks);
	return TEE_SUCCESS;
}
driver_init_late(load_keeper);

bool sb_run_keeper(struct sb_keeper_call *call)
{
	struct mon_instance keeper;
	int64_t ticks = INT64_MAX;
	bool done = mon_start_instance(&keeper, &layout, pages, NULL);
	uint8_t *theirs =
		(uint8_t *)mon_page_bytes(keeper.block) + SB_KEEPER_CALL;

	if (done) {
		memcpy(theirs, call, sizeof(*call));
		done = !mon_run_instance(&keeper, &ticks);
		memcpy(call, theirs, sizeof(*call));
	}
	mon_free_instance(&keeper);
	return done;
}
