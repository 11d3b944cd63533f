// SPDX-License-Identifier: BSD-2-Clause
/*
 * After a panic no grant is sure to end, and a board may ignore a request to
 * power off or reset. So the overlay goes first.
 */
#include <hal/defence.h>
#include <hal/hooks.h>
#include <hal/overlay.h>

void hal_before_halt(void)
{
	if (RM_DEFENDS(hide_on_halt))
		hal_overlay_shut();
}
