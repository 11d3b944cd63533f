// SPDX-License-Identifier: BSD-2-Clause
/* The keeper and the starter, which the firmware carries as bytes, and their instances. */
#include <hal/lock.h>
#include <hal/mutex.h>
#include <hal/platform.h>
#include <hal/soc.h>
#include <hal/timer.h>
#include <hal/util.h>
#include <initcall.h>
#include <kernel/dt.h>
#include <libfdt.h>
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
static mon_page_t state[SB_KEEPER_ROOM / HAL_PAGE_SIZE];

static void load(struct program *it, const uint8_t *at, const uint8_t *end)
{
	const uint32_t masks = hal_lock();

	for (; at < end; at += HAL_PAGE_SIZE)
		it->pages[it->layout.code_pages++] = mon_page_of_code(at);
	it->layout.pages = it->layout.code_pages;
	hal_unlock(masks);
}

/* The device tree is as the boot chain left it until Linux starts. */
static void start_keeper(void)
{
	const void *tree = get_external_dt();
	int size;
	const void *trust =
		fdt_getprop(tree, fdt_path_offset(tree, "/secure-chosen"),
			    "rushmore,trust", &size);
	struct sb_errand errand = { SB_START, &(bool){ hal_soc_is_closed() },
				    sizeof(bool), .object = trust, size };
	const uint32_t masks = hal_lock();

	for (size_t n = 0; n < HAL_COUNT(state); n++)
		state[n] = mon_page_take();
	hal_unlock(masks);
	keeper.layout.memory =
		SB_KEEPER_OBJECT + SB_KEEPER_ROOM - RM_MODULE_BASE;
	if (!trust || sb_ask_keeper(&errand))
		hal_panic(
			"the image is too old, or its keys or the flash fail");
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
	start_keeper();
	return TEE_SUCCESS;
}
driver_init_late(start);

/* One at a time, so that none sees the state change. */
bool sb_run_keeper(struct sb_keeper_call *call, const void *object)
{
	static HAL_DEFINE_MUTEX(lock);
	struct mon_instance it;
	int64_t ticks = INT64_MAX;
	bool done = mon_start_instance(&it, &keeper.layout, keeper.pages, NULL);
	uint8_t *theirs = (uint8_t *)mon_page_bytes(it.block) + SB_KEEPER_CALL;

	for (size_t n = 0; done && n < HAL_COUNT(state); n++)
		done = mon_give_page(
			it.space, SB_KEEPER_STATE + n * HAL_PAGE_SIZE, state[n],
			object ? RM_SHIELD_WRITE : RM_SHIELD_READ | MON_FIXED);
	if (done && object)
		done = mon_give_device(&it, hal_devices[RM_DEVICES + 1]) &&
		       mon_copy((struct mon_place){ SB_KEEPER_OBJECT, &it,
						    NULL },
				(struct mon_place){ .at = (uintptr_t)object },
				HAL_MIN(call->object_size, SB_KEEPER_ROOM));
	hal_mutex_lock(&lock);
	call->ticks = hal_timer_now();
	if (done) {
		memcpy(theirs, call, sizeof(*call));
		done = !mon_run_instance(&it, &ticks);
		memcpy(call, theirs, sizeof(*call));
	}
	hal_mutex_unlock(&lock);
	mon_free_instance(&it);
	return done;
}
