/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The boot flash, which Linux cannot reach. U-Boot and the keeper share its driver. Each
 * call returns false if the hardware does not answer.
 */
#ifndef HAL_FLASH_H
#define HAL_FLASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool hal_flash_read(uint32_t at, void *bytes, size_t size);
/* Sets every bit of the sector that starts there. */
bool hal_flash_erase(uint32_t at);
/* It can only clear bits. It reads the bytes back, and fails if they differ. */
bool hal_flash_write(uint32_t at, const void *bytes, size_t size);

#endif
