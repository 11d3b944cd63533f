// SPDX-License-Identifier: BSD-2-Clause
/*
 * Finds writes to the MMU's registers in code that the normal world may run.
 *
 * MCR has the same 32 bits in ARM and in Thumb, apart from the condition:
 *
 *	high half: cccc 1110 opc1:3 0 CRn:4
 *	low half:  Rt:4 1111 opc2:3 1 CRm:4
 *
 * ARM keeps the low half first, on a word boundary. Thumb keeps the high half
 * first, on any halfword boundary, with cccc = 111x.
 */
#include <integrity/scan.h>

#include <stdbool.h>

#define MCR_HIGH_MASK 0x0ff0
#define MCR_HIGH 0x0e00
#define MCR_LOW_MASK 0x0f10
#define MCR_LOW 0x0f10
#define THUMB_HIGH_MASK 0xeff0
#define THUMB_HIGH 0xee00

/* By CRn: bit (8 * CRm + opc2) is set if that register is forbidden. */
#define REG(crm, opc2) (1U << (8 * (crm) + (opc2)))
static const uint32_t forbidden[16] = {
	[1] = REG(0, 0), /* SCTLR */
	[2] = REG(0, 0) | REG(0, 1) | REG(0, 2), /* TTBR0, TTBR1, TTBCR */
	[3] = REG(0, 0), /* DACR */
	[10] = REG(0, 0) | REG(2, 0) | REG(2, 1), /* TLB lockdown, PRRR, NMRR */
	[12] = REG(0, 0), /* VBAR */
	[13] = REG(0, 0) | REG(0, 1), /* FCSEIDR, CONTEXTIDR */
};

static bool is_forbidden(uint32_t high, uint32_t low)
{
	uint32_t crm = low & 0xf;

	return (low & MCR_LOW_MASK) == MCR_LOW && crm < 4 &&
	       (forbidden[high & 0xf] & REG(crm, (low >> 5) & 7));
}

static bool begins_thumb(uint32_t high)
{
	return (high & THUMB_HIGH_MASK) == THUMB_HIGH && forbidden[high & 0xf];
}

/* `next` is NULL when any halfword might follow. Returns 0, 2 or -1. */
static int scan_word(uint32_t word, const uint32_t *next)
{
	uint32_t first = word & 0xffff;
	uint32_t second = word >> 16;

	if ((second & MCR_HIGH_MASK) == MCR_HIGH && is_forbidden(second, first))
		return 0;
	if (begins_thumb(first) && is_forbidden(first, second))
		return 0;
	if (begins_thumb(second) && (!next || is_forbidden(second, *next)))
		return 2;
	return -1;
}

int im_scan_page(const uint32_t *page, const uint32_t *next_page)
{
	const unsigned int words = 4096 / sizeof(*page);

	for (unsigned int i = 0; i < words; i++) {
		uint32_t word = page[i];
		int hit;

		/* Nearly every word has no high half of an MCR in it. */
		if (((word >> 16) & MCR_HIGH_MASK) != MCR_HIGH &&
		    (word & MCR_HIGH_MASK) != MCR_HIGH)
			continue;
		hit = scan_word(word, i + 1 < words ? page + i + 1 : next_page);
		if (hit >= 0)
			return (int)(i * sizeof(*page)) + hit;
	}
	return -1;
}
