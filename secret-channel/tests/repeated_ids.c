// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux ends a reader, and makes others until one has an id that the reader had.
 * The exit status is 0 if that one is still not taken for the reader.
 */
#include <assert.h>
#include <hal/lock.h>
#include <hal/timer.h>
#include <string.h>

#include "../../monitor/shield/shield.h"
#include "../../platform/host/machine.h"
#include "../channel.h"

#define HEAP 0x20000U
#define ENDS (1000 * HAL_TICKS_PER_MS)

static const uint8_t runtime[HAL_PAGE_SIZE];
MON_RUNTIME(empty) = { runtime, runtime + sizeof(runtime) };

/* It gets one page that it has written to. */
static struct mon_space *start(struct mon_process *process)
{
	struct mon_core core = { .regs.r[1] = process->id };
	struct mon_space *space;

	hal_lock_masked();
	process->state = MON_READY;
	process->shielded = true;
	process->key_page = mon_page_take();
	process->start_page = mon_page_take();
	assert(mon_shield_start(&core) == RM_OK);
	space = mon_find_space(process->shield);
	mon_change(space, RM_SHIELD_PROTECT, HEAP, HEAP + HAL_PAGE_SIZE,
		   RM_SHIELD_WRITE);
	assert(mon_touch(space, HEAP, true) == RM_OK);
	hal_unlock_masked();
	return space;
}

static void end(uint32_t space_id)
{
	struct mon_core core = { .regs.r[1] = space_id };

	hal_lock_masked();
	while (mon_shield_end(&core) == RM_BUSY)
		;
	hal_unlock_masked();
}

static void fork_and_adopt(struct mon_space *space)
{
	struct mon_core core = { .regs.r[1] = space->id };

	hal_lock_masked();
	do
		mon_serve(space, space->threads, RM_SHIELD_FORK);
	while (space->threads->block->runtime.r[0] == RM_BUSY);
	assert(mon_shield_adopt(&core) == RM_OK);
	hal_unlock_masked();
}

static bool can_write(const struct mon_process *process)
{
	uint32_t masks;
	bool is_there = ch_look_at(process->slot, HEAP, true, &masks);

	ch_let_go(masks);
	return is_there;
}

/* Linux holds the reader's request, which keeps its session from being freed. */
static void repeat_space_id(struct mon_process *reader)
{
	struct mon_process *other = mon_reserve_process();
	const uint32_t id = start(reader)->id;
	uint32_t last;

	end(id);
	/* As a fork and an end would, without the pages. */
	do {
		struct mon_space *space = mon_new_space(0);

		last = space->id;
		space->id = 0;
	} while (last <
		 (UINT32_MAX >> RM_SHIELD_NUMBER_BITS) - RM_SHIELD_SPACES);
	assert(start(other)->id == id && can_write(other));
	assert(!can_write(reader));
}

/* The reader's forked copy outlives its session. */
static void repeat_session_id(struct mon_process *process)
{
	struct mon_space *first = start(process);
	const uint32_t id = process->id;

	ch_end_at(process->slot, ENDS);
	fork_and_adopt(first);
	end(first->id);
	do {
		mon_free_process(process);
		process = mon_reserve_process();
	} while (process->id != id);
	start(process);
	ch_end_at(process->slot, HAL_NEVER);
	assert(ch_end_overdue() == ENDS);
}

int main(int argc, char **argv)
{
	host_machine_init();
	if (!strcmp(argv[argc - 1], "space"))
		repeat_space_id(mon_reserve_process());
	else
		repeat_session_id(mon_reserve_process());
	return 0;
}
