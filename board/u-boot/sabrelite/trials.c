// SPDX-License-Identifier: GPL-2.0
#include <common.h>
#include <asm/arch/imx-regs.h>
#include <asm/io.h>
#include <hal/flash.h>

#include "abi/flash.h"
#include "trials.h"

#define MARKS (RM_FLASH_SECTOR / sizeof(struct rm_flash_word))

/* In half seconds; on; and with neither of its two outputs asserted now. */
#define WATCHDOG_STARTED \
	((2 * RM_TRIAL_SECONDS - 1) << 8 | BIT(2) | BIT(4) | BIT(5))

bool read_floor(u32 *floor)
{
	struct rm_flash_head head;

	*floor = 0;
	for (int slot = 0; slot < RM_FLASH_SLOTS; slot++) {
		if (!hal_flash_read(RM_FLASH_RECORDS +
					    slot * RM_FLASH_SLOT_SIZE,
				    &head, sizeof(head)))
			return false;
		if (rm_flash_head_is_whole(&head))
			*floor = max(*floor, head.image_floor.value);
	}
	return true;
}

/*
 * Each start leaves a mark, and a later image's marks count against an earlier one.
 * So Linux can cause only a few writes for each image that was ever signed.
 */
bool begin_trial(u32 version)
{
	const struct rm_flash_word mark = rm_flash_word(version);
	struct rm_flash_word marks[MARKS];
	unsigned int used = 0, trials = 0;

	if (!hal_flash_read(RM_FLASH_TRIALS, marks, sizeof(marks)))
		return false;
	for (unsigned int i = 0; i < MARKS; i++) {
		if ((marks[i].value & marks[i].inverse) != ~0U)
			used = i + 1;
		trials += rm_flash_word_is_whole(marks[i]) &&
			  marks[i].value >= version;
	}
	if (trials >= RM_TRIALS ||
	    (used == MARKS && !hal_flash_erase(RM_FLASH_TRIALS)) ||
	    !hal_flash_write(RM_FLASH_TRIALS + used % MARKS * sizeof(mark),
			     &mark, sizeof(mark)))
		return false;
	/* Nothing can stop it, and Linux cannot reach it. */
	writew(WATCHDOG_STARTED, WDOG1_BASE_ADDR);
	return true;
}
