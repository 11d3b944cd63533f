// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs the touch driver, a slice at a time, from its device's interrupt. Linux has no
 * part in that, and so cannot stop it.
 */
#include <channel/caller.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/platform.h>
#include <hal/util.h>
#include <sandbox/modules.h>

#include "table.h"

#define RESTART_AFTER (500 * HAL_TICKS_PER_MS)

static HAL_DEFINE_SPINLOCK(lock);
static const struct sb_module *driver;
static struct mon_instance machine;
/* When the interrupt came that it is still busy with, or 0. */
static uint64_t began;

bool sb_start_machine(struct mon_instance *it, const struct sb_module *module,
		      const struct mon_process *app)
{
	const uint32_t device = module->manifest.device;

	return mon_start_instance(it, &module->manifest.layout, module->pages,
				  device ? NULL : app) &&
	       mon_give_device(it,
			       hal_devices[RM_DEFENDS(driver_alone) ||
							   device != RM_BUS1 ?
						   device :
						   RM_TOUCH_BUS]);
}

void sb_log_end(const struct mon_instance *it, enum rushmore_status why)
{
	const uint32_t masks = hal_lock();

	hal_log_refusal(
		&mon_counters.instances_ended, "a module", why,
		((struct rm_user_state *)mon_page_bytes(it->block))->regs.pc);
	hal_unlock(masks);
}

void sb_set_touch_driver(const struct sb_module *module)
{
	const uint32_t masks = hal_spin_lock(&lock);

	if (machine.space)
		mon_free_instance(&machine);
	driver = module;
	hal_touch_listen(ch_handler()->on_touch, true);
	hal_spin_unlock(&lock, masks);
}

static uint64_t run(sb_finger *report)
{
	const uint64_t now = hal_timer_now(),
		       limit = driver->manifest.time_limit_ms *
			       HAL_TICKS_PER_MS;
	enum rushmore_status status = RUSHMORE_OK;
	int64_t ticks = HAL_TOUCH_SLICE;
	uint32_t *r;

	began = began && machine.space ? began : now;
	if (!machine.space && !sb_start_machine(&machine, driver, NULL))
		status = RUSHMORE_E_MODULES_FULL;
	r = mon_page_bytes(machine.block);
	while (!status && !(status = mon_run_instance(&machine, &ticks)) &&
	       r[12] != RM_MODULE_RETURN)
		if (r[12] == RM_MODULE_FINGER)
			report(r, began);
		else
			*(uint64_t *)(void *)r =
				hal_timer_now() * HAL_NS_PER_TICK;
	if (!status && !r[0])
		return began = 0;
	if ((!status || status == RUSHMORE_E_MODULE_TIMEOUT) &&
	    now - began < limit)
		return hal_timer_now() +
		       (status ? 0 :
				 HAL_MIN(r[0] / (uint32_t)HAL_NS_PER_TICK + 1,
					 limit));
	sb_log_end(&machine, status ?: RUSHMORE_E_MODULE_TIMEOUT);
	mon_free_instance(&machine);
	report(NULL, now);
	driver = RM_DEFENDS(driver_restart) ? driver : NULL;
	return now + RESTART_AFTER;
}

uint64_t sb_run_touch_driver(sb_finger *report)
{
	const uint32_t masks = hal_spin_lock(&lock);
	uint64_t next = HAL_NEVER;

	if (!machine.space)
		report(NULL, 0);
	if (driver)
		next = run(report);
	hal_spin_unlock(&lock, masks);
	return next;
}
