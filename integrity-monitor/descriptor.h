/* SPDX-License-Identifier: BSD-2-Clause */
/* ARMv7 short descriptors, with SCTLR.TRE set and SCTLR.AFE clear. */
#ifndef IM_DESCRIPTOR_H
#define IM_DESCRIPTOR_H

#include <stdbool.h>
#include <stdint.h>

#define SECTION_SHIFT 20
#define SECTION_SIZE (1U << SECTION_SHIFT)
#define PAGE_SHIFT 12
#define PAGE_FRAME 0xfffff000U

#define L1_TYPE 0x3U
#define L1_TABLE 0x1U
#define L1_TABLE_ADDRESS 0xfffffc00U
#define L1_DOMAIN(n) ((n) << 5)

#define L1_SECTION 0x2U
#define SECTION_NEVER_EXECUTE (1U << 4)
#define SECTION_ACCESSIBLE (1U << 10)
#define SECTION_USER (1U << 11)
#define SECTION_READ_ONLY (1U << 15)
#define SECTION_NOT_GLOBAL (1U << 17)
#define SECTION_SUPER (1U << 18)
#define SECTION_NON_SECURE (1U << 19)
#define SECTION_FRAME 0xfff00000U

#define PAGE_NEVER_EXECUTE (1U << 0)
#define PAGE_SMALL (1U << 1)
#define PAGE_ACCESSIBLE (1U << 4)
#define PAGE_USER (1U << 5)
#define PAGE_READ_ONLY (1U << 9)
#define PAGE_NOT_GLOBAL (1U << 11)
/* Shareable, write-back, write-allocate: B, C, TEX[0] and S. */
#define PAGE_CACHED ((1U << 2) | (1U << 3) | (1U << 6) | (1U << 10))

/* How the monitor maps a page of its own pools. */
#define PAGE_POOL (PAGE_SMALL | PAGE_ACCESSIBLE | PAGE_READ_ONLY | PAGE_CACHED)
#define PAGE_POOL_USER (PAGE_POOL | PAGE_USER | PAGE_NOT_GLOBAL)

#define KEY_DOMAIN 4U

enum im_frame {
	IM_FRAME_UNLISTED,
	IM_FRAME_RAM,
	IM_FRAME_TEXT,
	/* Shared with the secure world or with a device. */
	IM_FRAME_SHARED,
	IM_FRAME_PROXIED,
};

void im_set_text_frames(uint32_t start, uint32_t end);
enum im_frame im_classify(uint32_t physical);

/*
 * Each returns what to enter in the hardware's table for Linux's descriptor at
 * `address`, or 0 if it breaks a rule. A page comes back never-execute. A
 * section stays executable, which only `is_text` allows.
 */
uint32_t im_check_page(uint32_t address, uint32_t descriptor);
uint32_t im_check_section(uint32_t descriptor, bool is_text);

#endif
