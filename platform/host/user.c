// SPDX-License-Identifier: BSD-2-Clause
/* hal/user.h, with each of its rules of order asserted. */
#include "user.h"

#include <assert.h>
#include <hal/platform.h>
#include <hal/timer.h>
#include <string.h>

#include "machine.h"

uint32_t hal_user_tables[HAL_USER_TABLES][HAL_USER_SECTIONS];

__attribute__((constructor)) static void prepare_tables(void)
{
	for (unsigned int i = 0; i < HAL_USER_TABLES; i++)
		hal_user_tables[i][RM_OPTEE_RAM_BASE >> 20] =
			HOST_FIRMWARE_SECTION;
}

struct host_user *host_user(void)
{
	static struct host_user users[RM_CORES];

	return &users[host_core - host_cores];
}

static struct host_user *begun(void)
{
	assert(host_in_monitor_mode && host_user()->has_begun);
	return host_user();
}

void hal_user_invalidate(unsigned int table)
{
	/* The timer's interrupt does this too, outside monitor mode. */
	assert((host_in_monitor_mode || host_is_locked()) &&
	       table < HAL_USER_TABLES);
	host_user_invalidated(table);
}

void hal_user_begin(const struct rm_shield_extras *extras,
		    struct hal_normal_fp *normal)
{
	struct host_user *user = host_user();

	assert(host_in_monitor_mode && !user->has_begun);
	memcpy(normal->d, user->unit.d, sizeof(normal->d));
	normal->fpscr = user->unit.fpscr;
	*user = (struct host_user){ .has_begun = true,
				    .table = HAL_USER_TABLES,
				    .unit = *extras };
}

void hal_user_end(struct rm_shield_extras *extras,
		  const struct hal_normal_fp *normal)
{
	struct host_user *user = begun();

	assert(!user->key_domain_is_open);
	*extras = user->unit;
	*user = (struct host_user){ .unit.fpscr = normal->fpscr };
	memcpy(user->unit.d, normal->d, sizeof(normal->d));
}

void hal_user_load(unsigned int table)
{
	begun()->table = table;
}

enum rm_shield_exception hal_user_enter(struct rm_shield_regs *regs,
					uint32_t tls)
{
	(void)tls;
	assert(begun()->table < HAL_USER_TABLES && !host_is_locked());
	return host_user_run(regs);
}

void hal_user_describe(struct rm_shield_fault *fault)
{
	fault->status = begun()->fault_status;
	fault->address = begun()->fault_address;
}

void hal_user_key_domain(bool is_open)
{
	begun()->key_domain_is_open = is_open;
}

void hal_user_take_turn(struct hal_user_turn *turn)
{
	struct host_user *user = host_user();
	const struct host_user others = *user;
	const uint64_t began = hal_timer_now();

	assert(!host_is_locked() && turn->table >= RM_SHIELD_SPACES &&
	       turn->table < HAL_USER_TABLES);
	user->table = turn->table;
	turn->fault.exception = host_user_run(&turn->state->regs);
	turn->fault.status = user->fault_status;
	turn->fault.address = user->fault_address;
	turn->ticks = hal_timer_now() - began;
	*user = others;
}

/* A test that runs shielded apps has its own. */
__attribute__((weak)) enum rm_shield_exception
host_user_run(struct rm_shield_regs *regs)
{
	(void)regs;
	hal_panic("nothing plays user mode");
}

__attribute__((weak)) void host_user_invalidated(unsigned int table)
{
	(void)table;
}
