/* SPDX-License-Identifier: BSD-2-Clause */
/* A NOR flash in memory, whose power can be cut. */
#ifndef HOST_FLASH_H
#define HOST_FLASH_H

#include <abi/flash.h>
#include <hal/flash.h>

extern struct host_flash {
	/* The inverse of each byte from RM_FLASH_RECORDS on, so that zeros are a blank flash. */
	uint8_t cleared[RM_FLASH_SIZE - RM_FLASH_RECORDS];
	uint32_t erases;
	/* Unless it is 0: that write of a byte, or that erase, is left half done, and is the last. */
	uint32_t cut_after;
	bool is_off;
} host_flash;

#endif
