/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the hardware's tables may hold, written from the architecture's field
 * names and the SoC's memory map. It shares nothing with the monitor.
 */
#ifndef FUZZ_DESCRIPTOR_RULE_H
#define FUZZ_DESCRIPTOR_RULE_H

#include <stdbool.h>
#include <stdint.h>

#define FIELD(word, high, low) \
	((word) >> (low) & ((2U << ((high) - (low))) - 1))
#define BIT_OF(word, bit) FIELD(word, bit, bit)

enum page_use {
	PAGE_IS_CLOSED,
	PAGE_IS_OPEN,
	PAGE_IS_TEXT,
	PAGE_IS_PROXIED,
};

struct text_frames {
	uint32_t start, end;
};

static inline enum page_use use_of(uint32_t physical, struct text_frames text)
{
	if (physical >= text.start && physical < text.end)
		return PAGE_IS_TEXT;
	switch (physical >> 12) {
	case 0x10000 ... 0x33fff: /* RAM */
	case 0x40000 ... 0x427ff: /* the shared pool, the framebuffer */
	case 0x00a00 ... 0x00a01: /* the Cortex-A9's own devices */
	case 0x02098 ... 0x020ab: /* GPT, and GPIO 1 to 4 */
	case 0x020b4 ... 0x020b7: /* GPIO 7 */
	case 0x020c9 ... 0x020ca: /* the USB PHYs */
	case 0x02184 ... 0x0218b: /* USB, Ethernet */
	case 0x02198 ... 0x0219f: /* uSDHC 3 and 4 */
	case 0x021e8 ... 0x021ef: /* UART 2 and 3 */
		return PAGE_IS_OPEN;
	case 0x00a02: /* the L2 controller */
	case 0x020c4 ... 0x020c8: /* CCM, ANATOP */
	case 0x020d8 ... 0x020e3: /* SRC, GPC, IOMUXC */
		return PAGE_IS_PROXIED;
	default:
		return PAGE_IS_CLOSED;
	}
}

/* The entry for Linux's second-level descriptor, or 0 if there may be none. */
static inline uint32_t page_by_rule(uint32_t address, uint32_t descriptor,
				    enum page_use use)
{
	uint32_t ap = FIELD(descriptor, 5, 4), ap2 = BIT_OF(descriptor, 9);
	bool is_small = BIT_OF(descriptor, 1);
	bool is_global = !BIT_OF(descriptor, 11);
	bool fits = address >> 31 ?
			    is_global && ap == 1 :
			    !is_global && ap % 2 && address >> 24 != 0x7f;

	if (!is_small || !fits || use == PAGE_IS_CLOSED ||
	    (use == PAGE_IS_TEXT && !ap2))
		return 0;
	return descriptor | 1 | (use == PAGE_IS_PROXIED) << 9;
}

/* The same for a first-level descriptor in the kernel's half. */
static inline uint32_t section_by_rule(uint32_t descriptor, bool in_text,
				       struct text_frames text)
{
	uint32_t megabyte = FIELD(descriptor, 31, 20);
	bool maps_text =
		megabyte >= text.start >> 20 && megabyte < text.end >> 20;
	bool maps_ram = megabyte >= 0x100 && megabyte < 0x340;
	bool xn = BIT_OF(descriptor, 4), ap2 = BIT_OF(descriptor, 15);

	if (FIELD(descriptor, 1, 0) != 2 || FIELD(descriptor, 19, 17) ||
	    FIELD(descriptor, 11, 10) != 1 || !maps_ram ||
	    (maps_text && !ap2) || (in_text ? xn || !maps_text : !xn))
		return 0;
	return descriptor - (FIELD(descriptor, 8, 5) << 5);
}

#endif
