// SPDX-License-Identifier: BSD-2-Clause
/*
 * The SST25VF016B, on ECSPI1's second select line. Each command is one burst, for which the
 * controller holds that line itself. The build says where the controller is mapped.
 */
#include <hal/flash.h>

#define REGISTER(offset) (*(volatile uint32_t *)(FLASH_CONTROLLER + (offset)))
#define RECEIVED REGISTER(0x00)
#define TO_SEND REGISTER(0x04)
#define CONTROL REGISTER(0x08)
#define STATUS REGISTER(0x18)

/* On, as the master of line 1, at a quarter of 60 MHz. */
#define CONTROL_ON (1U | 0xfU << 4 | 3U << 12 | 1U << 18)
#define CONTROL_START (1U << 2)
#define CONTROL_BITS(count) (((uint32_t)(count)-1) << 20)
#define STATUS_HAS_RECEIVED (1U << 3)

#define WRITE_STATUS 0x01
#define WRITE_BYTE 0x02
#define READ 0x03
#define READ_STATUS 0x05
#define ALLOW_WRITE 0x06
#define ERASE_SECTOR 0x20
#define IS_BUSY 1

/* The controller's queues hold 64 words. */
#define MOST_AT_ONCE 128
#define WITH_ADDRESS 4
/* Over ten times the 25 ms of an erase. */
#define MOST_POLLS 1000000

/* What comes back takes the place of what is sent. The first word has the odd bytes. */
static bool exchange(uint8_t *bytes, size_t size)
{
	const uint32_t control = CONTROL_ON | CONTROL_BITS(8 * size);
	uint32_t word = 0;

	CONTROL = 0;
	CONTROL = control;
	for (size_t i = 0; i < size; i++) {
		word = word << 8 | bytes[i];
		if ((size - 1 - i) % 4 == 0)
			TO_SEND = word;
	}
	CONTROL = control | CONTROL_START;
	for (size_t i = 0; i < size; i++) {
		if (!i || (size - i) % 4 == 0) {
			for (int polls = 0; !(STATUS & STATUS_HAS_RECEIVED);)
				if (++polls == MOST_POLLS)
					return false;
			word = RECEIVED;
		}
		bytes[i] = (uint8_t)(word >> 8 * ((size - 1 - i) % 4));
	}
	return true;
}

/* Sends a command that changes the flash, and waits for its end. */
static bool change(uint8_t *command, size_t size)
{
	if (!exchange((uint8_t[]){ ALLOW_WRITE }, 1) ||
	    !exchange(command, size))
		return false;
	for (int polls = 0; polls < MOST_POLLS; polls++) {
		uint8_t status[] = { READ_STATUS, 0 };

		if (!exchange(status, sizeof(status)))
			return false;
		if (!(status[1] & IS_BUSY))
			return true;
	}
	return false;
}

/* The part starts with every block protected. */
static bool unprotect(void)
{
	return change((uint8_t[]){ WRITE_STATUS, 0 }, 2);
}

#define AT(address)                                            \
	(uint8_t)((address) >> 16), (uint8_t)((address) >> 8), \
		(uint8_t)(address)

bool hal_flash_read(uint32_t at, void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		uint8_t burst[WITH_ADDRESS + MOST_AT_ONCE] = { READ,
							       AT(at + done) };
		const size_t part =
			size - done < MOST_AT_ONCE ? size - done : MOST_AT_ONCE;

		if (!exchange(burst, WITH_ADDRESS + part))
			return false;
		for (size_t i = 0; i < part; i++)
			((uint8_t *)bytes)[done++] = burst[WITH_ADDRESS + i];
	}
	return true;
}

bool hal_flash_erase(uint32_t at)
{
	return unprotect() &&
	       change((uint8_t[]){ ERASE_SECTOR, AT(at) }, WITH_ADDRESS);
}

bool hal_flash_write(uint32_t at, const void *bytes, size_t size)
{
	bool ok = unprotect();

	for (const uint8_t *next = bytes; ok && size--; next++, at++) {
		uint8_t back;

		ok = change((uint8_t[]){ WRITE_BYTE, AT(at), *next },
			    WITH_ADDRESS + 1) &&
		     hal_flash_read(at, &back, 1) && back == *next;
	}
	return ok;
}
