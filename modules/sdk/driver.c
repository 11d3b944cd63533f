// SPDX-License-Identifier: BSD-2-Clause
#include <rushmore/driver.h>

#include "sdk.h"

#define LONGEST_SLEEP 1000000000

uint64_t rm_driver_nanoseconds(void)
{
	register uint32_t r0 __asm__("r0"), r1 __asm__("r1");
	register uint32_t r12 __asm__("r12") = RM_MODULE_TIME;

	__asm__ volatile("svc 0" : "=r"(r0), "=r"(r1) : "r"(r12));
	return (uint64_t)r1 << 32 | r0;
}

uint64_t rm_driver_delay(uint64_t nanoseconds)
{
	uint64_t now = rm_driver_nanoseconds();

	for (const uint64_t end = now + nanoseconds; now < end;
	     now = rm_driver_nanoseconds())
		if (RM__IS_TOUCH_DRIVER)
			rm__ask(RM_MODULE_RETURN,
				end - now < LONGEST_SLEEP ? end - now :
							    LONGEST_SLEEP,
				0, 0, 0);
	return now;
}

void rm_touch_await_interrupt(void)
{
	rm__ask(RM_MODULE_RETURN, 0, 0, 0, 0);
}

void rm_touch_report(unsigned int finger, bool is_down, unsigned int x,
		     unsigned int y)
{
	rm__ask(RM_MODULE_FINGER, finger, is_down, x, y);
}
