/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The boot flash. Its first half is U-Boot's. Then come the slots in which the secure world
 * keeps its records, in turn, and the sector in which U-Boot counts an image's trials.
 *
 * A write only clears bits, and an erase only sets them. So no cut in either leaves a word
 * and its inverse that agree and are wrong.
 */
#ifndef ABI_FLASH_H
#define ABI_FLASH_H

#include <stdint.h>

#define RM_FLASH_SIZE 0x200000
#define RM_FLASH_SECTOR 0x1000
#define RM_FLASH_RECORDS 0x100000
#define RM_FLASH_SLOT_SIZE 0x10000
#define RM_FLASH_SLOTS 15
#define RM_FLASH_TRIALS 0x1f0000

#define RM_FLASH_MAGIC 0x314c4652 /* "RFL1" */

/* How often U-Boot starts an image that has not proved good, and for how long. */
#define RM_TRIALS 3
#define RM_TRIAL_SECONDS 128

struct rm_flash_word {
	uint32_t value, inverse;
};

/* A record starts with this, which is written last. U-Boot reads no more of it. */
struct rm_flash_head {
	struct rm_flash_word magic, sequence, size, image_floor;
};

static inline struct rm_flash_word rm_flash_word(uint32_t value)
{
	return (struct rm_flash_word){ value, ~value };
}

static inline int rm_flash_word_is_whole(struct rm_flash_word word)
{
	return word.value == ~word.inverse;
}

static inline int rm_flash_head_is_whole(const struct rm_flash_head *head)
{
	return head->magic.value == RM_FLASH_MAGIC &&
	       rm_flash_word_is_whole(head->magic) &&
	       rm_flash_word_is_whole(head->sequence) &&
	       rm_flash_word_is_whole(head->size) &&
	       rm_flash_word_is_whole(head->image_floor);
}

#endif
