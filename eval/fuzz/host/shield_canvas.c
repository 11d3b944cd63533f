// SPDX-License-Identifier: BSD-2-Clause
/* A shielded app with some private memory, for the targets that need only that. */
#include "shield.h"

uint8_t *fuzz_canvas[FUZZ_CANVAS_SIZE / PAGE];

uint32_t fuzz_start_shielded_app(void)
{
	struct mon_space *space;
	uint32_t shield;

	fuzz_names.sessions[FUZZ_SHIELDED] =
		fuzz_launch(&fuzz_shielded_apps[0]);
	RULE(SHIELD_SMC(RM_SMC_SHIELD_START,
			fuzz_names.sessions[FUZZ_SHIELDED]) == RM_OK);
	shield = fuzz_core->regs.r[1] >> RM_SHIELD_NUMBER_BITS;
	space = mon_find_space(shield);
	host_in_monitor_mode = true;
	mon_change(space, RM_SHIELD_PROTECT, FUZZ_CANVAS,
		   FUZZ_CANVAS + FUZZ_CANVAS_SIZE, RM_SHIELD_WRITE);
	for (size_t i = 0; i < FUZZ_COUNT(fuzz_canvas); i++) {
		RULE(mon_touch(space, FUZZ_CANVAS + i * PAGE, true) == RM_OK);
		fuzz_canvas[i] = mon_bytes_at(space, FUZZ_CANVAS + i * PAGE,
					      RM_SHIELD_WRITE);
	}
	host_in_monitor_mode = false;
	fuzz_check_shield(shield);
	return shield;
}
