// SPDX-License-Identifier: GPL-2.0
/* Linked into the touch driver, which then faults or hangs at a touch on these columns. */
#include <rushmore/driver.h>

#define FAULTS 13
#define HANGS 17

typeof(rm_touch_report) __real_rm_touch_report, __wrap_rm_touch_report;

void __wrap_rm_touch_report(unsigned int finger, bool is_down, unsigned int x,
			    unsigned int y)
{
	if (x == FAULTS)
		*(volatile uint32_t *)RM_MODULE_LENT = 0;
	if (x == HANGS)
		for (;;)
			barrier();
	__real_rm_touch_report(finger, is_down, x, y);
}
