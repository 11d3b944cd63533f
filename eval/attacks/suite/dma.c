// SPDX-License-Identifier: BSD-2-Clause
/*
 * Real DMA: the SD controller moves a block between the card and any physical
 * address. Linux has set the card up, and is not using it.
 */
#include <abi/card.h>
#include <fcntl.h>
#include <imx6q/devices.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "suite.h"

#define CARD "/dev/mmcblk1"
/*
 * A small card takes this for a byte just before the FIT, and a large one for a
 * block far past our image. Neither holds anything.
 */
#define SPARE_BLOCK (RM_CARD_FIT - BLOCK)

_Static_assert(SPARE_BLOCK > RM_CARD_STORE + 2 * RM_CARD_SLOT_SIZE &&
		       SPARE_BLOCK >=
			       (RM_CARD_SECOND_FIT + RM_CARD_FIT_SIZE) / BLOCK,
	       "it is spare on both kinds of card");

enum {
	DMA_ADDRESS = 0x00 / 4,
	BLOCKS = 0x04 / 4,
	ARGUMENT = 0x08 / 4,
	COMMAND = 0x0c / 4,
	PROTOCOL = 0x28 / 4,
	SYSTEM = 0x2c / 4,
	STATUS = 0x30 / 4,
	SIGNALS = 0x38 / 4,
	MIXER = 0x48 / 4,
};

#define PROTOCOL_ADMA 0x300U
#define MIXER_DMA 0x01U
#define MIXER_FROM_CARD 0x10U
#define SYSTEM_RESET_LINES 0x06000000U
#define STATUS_ANSWERED 0x01U
#define STATUS_DONE 0x02U
#define STATUS_ERRORS 0xffff0000U
/* With data, and a checked 48-bit response. */
#define DATA_COMMAND(number) ((number) << 24 | 0x003a0000U)
#define READ_BLOCK DATA_COMMAND(17U)
#define WRITE_BLOCK DATA_COMMAND(24U)
#define STOP_TRANSMISSION (12U << 24 | 0x00db0000U)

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

static bool succeeds(uint32_t command, uint32_t when)
{
	volatile uint32_t *sd = controller();
	uint32_t status;

	sd[COMMAND] = command;
	for (int tries = 0; !((status = sd[STATUS]) & (when | STATUS_ERRORS));
	     tries++) {
		REQUIRE(tries < 1000);
		usleep(1000);
	}
	sd[STATUS] = UINT32_MAX;
	return !(status & STATUS_ERRORS);
}

/* On silicon a denial is a DMA error, which leaves the card in mid-block. */
static void abandon_transfer(void)
{
	volatile uint32_t *sd = controller();

	sd[SYSTEM] |= SYSTEM_RESET_LINES;
	usleep(1000);
	succeeds(STOP_TRANSMISSION, STATUS_ANSWERED);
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
	sd[ARGUMENT] = SPARE_BLOCK;
	sd[MIXER] = MIXER_DMA | (command == READ_BLOCK ? MIXER_FROM_CARD : 0);
	if (!succeeds(command, STATUS_DONE))
		abandon_transfer();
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
	flush_frame(ours);
	transfer(ours, WRITE_BLOCK);
	transfer(physical, WRITE_BLOCK);
	transfer(ours, READ_BLOCK);
	flush_frame(ours);
	memcpy(block, page, BLOCK);
}

void dma_read(uint32_t physical, uint32_t block[BLOCK / 4])
{
	uint32_t ours;

	/* Getting nothing must mean that it was denied, not that DMA is broken. */
	*bounce(&ours) = physical;
	flush_frame(ours);
	read_block(ours, block);
	REQUIRE(*block == physical);
	read_block(physical, block);
}

void dma_write(uint32_t physical, const uint32_t block[BLOCK / 4])
{
	uint32_t ours;

	memcpy(bounce(&ours), block, BLOCK);
	flush_frame(ours);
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
