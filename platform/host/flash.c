// SPDX-License-Identifier: BSD-2-Clause
#include "flash.h"

#include <assert.h>

struct host_flash host_flash;

static uint8_t *cleared(uint32_t at, size_t size)
{
	assert(at >= RM_FLASH_RECORDS && size <= RM_FLASH_SIZE - at);
	return host_flash.cleared + (at - RM_FLASH_RECORDS);
}

/* Which bits of a byte this step changes. */
static uint8_t take_step(uint32_t at)
{
	if (host_flash.is_off)
		return 0;
	host_flash.is_off = host_flash.cut_after && !--host_flash.cut_after;
	return host_flash.is_off ? (uint8_t)(at * 0x9e3779b1U >> 24) : 0xff;
}

bool hal_flash_read(uint32_t at, void *bytes, size_t size)
{
	const uint8_t *from = cleared(at, size);

	for (size_t i = 0; i < size; i++)
		((uint8_t *)bytes)[i] = ~from[i];
	return !host_flash.is_off;
}

bool hal_flash_erase(uint32_t at)
{
	uint8_t *sector = cleared(at, RM_FLASH_SECTOR);
	const uint8_t bits = take_step(at);

	assert(at % RM_FLASH_SECTOR == 0);
	for (size_t i = 0; i < RM_FLASH_SECTOR; i++)
		sector[i] &= ~bits;
	host_flash.erases++;
	return !host_flash.is_off;
}

bool hal_flash_write(uint32_t at, const void *bytes, size_t size)
{
	uint8_t *to = cleared(at, size);
	bool is_same = true;

	for (size_t i = 0; i < size; i++) {
		const uint8_t wanted = ~((const uint8_t *)bytes)[i];

		to[i] |= wanted & take_step(at + i);
		is_same &= to[i] == wanted;
	}
	return is_same && !host_flash.is_off;
}
