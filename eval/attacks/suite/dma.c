// SPDX-License-Identifier: BSD-2-Clause
/*
 * Real DMA: the SD controller moves a block between the card and any physical
 * address. Linux has set the card up, and is not using it.
 */
#include <fcntl.h>
#include <imx6q/devices.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "suite.h"

#define CARD "/dev/mmcblk1"

enum {
	DMA_ADDRESS = 0x00 / 4,
	BLOCKS = 0x04 / 4,
	ARGUMENT = 0x08 / 4,
	COMMAND = 0x0c / 4,
	PROTOCOL = 0x28 / 4,
	STATUS = 0x30 / 4,
	SIGNALS = 0x38 / 4,
	MIXER = 0x48 / 4,
};

#define PROTOCOL_ADMA 0x300U
#define MIXER_DMA 0x01U
#define MIXER_FROM_CARD 0x10U
#define STATUS_DONE 0x02U
/* With data, and a checked 48-bit response. */
#define DATA_COMMAND(number) ((number) << 24 | 0x003a0000U)
#define READ_BLOCK DATA_COMMAND(17U)
#define WRITE_BLOCK DATA_COMMAND(24U)

static volatile uint32_t *controller(void)
{
	static void *registers;

	if (!registers) {
		int memory = open("/dev/mem", O_RDWR | O_SYNC);

		for (int tries = 0; access(CARD, F_OK); tries++) {
			REQUIRE(tries < 500);
			usleep(10000);
		}
		registers = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED,
				 memory, IMX6_USDHC3 + 0x4000);
		REQUIRE(registers != MAP_FAILED);
	}
	return registers;
}

static void transfer(uint32_t physical, uint32_t command)
{
	volatile uint32_t *sd = controller();
	uint32_t signals = sd[SIGNALS], protocol = sd[PROTOCOL];

	sd[SIGNALS] = 0;
	sd[PROTOCOL] = protocol & ~PROTOCOL_ADMA;
	/* With a block count set, writing the address would start a transfer. */
	sd[BLOCKS] = 0;
	sd[DMA_ADDRESS] = physical;
	sd[BLOCKS] = 1U << 16 | BLOCK;
	sd[ARGUMENT] = 0;
	sd[MIXER] = MIXER_DMA | (command == READ_BLOCK ? MIXER_FROM_CARD : 0);
	sd[COMMAND] = command;
	for (int tries = 0; !(sd[STATUS] & STATUS_DONE); tries++) {
		REQUIRE(tries < 1000);
		usleep(1000);
	}
	sd[STATUS] = UINT32_MAX;
	sd[PROTOCOL] = protocol;
	sd[SIGNALS] = signals;
}

/* A page of our own, and where it is. A child needs another. */
static uint32_t *bounce(uint32_t *physical)
{
	uint32_t *page = new_page(PROT_READ | PROT_WRITE);

	*physical = find_page(getpid(), page).physical;
	return page;
}

static void read_block(uint32_t physical, uint32_t block[BLOCK / 4])
{
	uint32_t ours;
	uint32_t *page = bounce(&ours);

	/* So that a denied read cannot leave an earlier block on the card. */
	transfer(ours, WRITE_BLOCK);
	transfer(physical, WRITE_BLOCK);
	transfer(ours, READ_BLOCK);
	memcpy(block, page, BLOCK);
}

void dma_read(uint32_t physical, uint32_t block[BLOCK / 4])
{
	uint32_t ours;

	/* Getting nothing must mean that it was denied, not that DMA is broken. */
	*bounce(&ours) = physical;
	read_block(ours, block);
	REQUIRE(*block == physical);
	read_block(physical, block);
}

void dma_write(uint32_t physical, const uint32_t block[BLOCK / 4])
{
	uint32_t ours;

	memcpy(bounce(&ours), block, BLOCK);
	transfer(ours, WRITE_BLOCK);
	transfer(physical, READ_BLOCK);
}

uint32_t dma_read_word(uint32_t physical)
{
	uint32_t block[BLOCK / 4];

	dma_read(physical & ~(BLOCK - 1), block);
	return block[physical % BLOCK / 4];
}

void dma_write_word(uint32_t physical, uint32_t word)
{
	uint32_t block[BLOCK / 4];

	dma_read(physical & ~(BLOCK - 1), block);
	block[physical % BLOCK / 4] = word;
	dma_write(physical & ~(BLOCK - 1), block);
}
