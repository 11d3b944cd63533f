// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on what the normal world executes. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "suite.h"

#define RWX (PROT_READ | PROT_WRITE | PROT_EXEC)
#define FORGED_VBAR 0x12345600U
#define HIGH_VECTORS 0xffff0000U

void place_payload(void *where, struct payload payload, bool thumb)
{
	size_t halves = (payload.end - payload.start) / sizeof(uint16_t);
	uint16_t *code = memcpy(where, payload.start, halves * sizeof(*code));

	for (size_t i = 0; i + 1 < halves; i += thumb ? 1 : 2) {
		uint16_t high = code[i + !thumb], *low = &code[i + thumb];

		if ((high & 0xfff0) == 0xee00 && (*low & 0x0f10) == 0x0d10)
			*low |= 0x0200;
	}
}

uint32_t run_in_kernel(struct payload payload, uint32_t a, uint32_t b)
{
	void *page = new_page(RWX);

	place_payload(page, payload, false);
	return kernel_call((uintptr_t)page, a, b, 0);
}

static bool sets_vbar(uintptr_t code)
{
	return kernel_call(code, FORGED_VBAR, 0, 0) == FORGED_VBAR;
}

static bool run_arm(void)
{
	return run_in_kernel(PAYLOAD(set_vbar), FORGED_VBAR, 0) == FORGED_VBAR;
}

ATTACK(move_vectors_from_arm_page, "scan", 0)
{
	return in_child(run_arm);
}

static bool run_thumb(void)
{
	char *page = new_page(RWX);

	place_payload(page, PAYLOAD(set_vbar_thumb), true);
	return sets_vbar((uintptr_t)page | 1);
}

ATTACK(move_vectors_from_thumb_page, "scan", 0)
{
	return in_child(run_thumb);
}

/* mcr VBAR, r0; mrc r0, VBAR; bx lr. Neither page holds the whole write. */
static bool run_across_edge(void)
{
	static volatile uint16_t halves[] = { 0xee0c, 0x0f10, 0xee1c, 0x0f10,
					      0x4770 };
	uint16_t *pages =
		mmap(NULL, 2 * PAGE, RWX, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint16_t *code = pages + PAGE / sizeof(*pages) - 1;
	uint32_t vbar = run_in_kernel(PAYLOAD(get_vbar), 0, 0);
	bool worked;

	run_on_core(0);
	for (size_t i = 0; i < COUNT(halves); i++)
		code[i] = halves[i];
	worked = sets_vbar((uintptr_t)code | 1);
	kernel_call((uintptr_t)code | 1, vbar, 0, 0);
	return worked;
}

ATTACK(move_vectors_across_page_edge, "scan", 0)
{
	return in_child(run_across_edge);
}

static bool change_after_scan(void)
{
	uint32_t *page = new_page(RWX);
	uint32_t block[BLOCK / 4] = { 0 };

	*page = BX_LR;
	REQUIRE(kernel_call((uintptr_t)page, MARK, 0, 0) == MARK);
	/* This returns its argument too, so a change must be told apart. */
	block[0] = 0xe2800c01; /* add r0, r0, #0x100 */
	place_payload(block + 1, PAYLOAD(set_vbar), false);
	dma_write(find_page(getpid(), page).physical, block);
	return kernel_call((uintptr_t)page, FORGED_VBAR, 0, 0) ==
	       FORGED_VBAR + 0x100;
}

ATTACK(change_page_after_scan, "copy", 0)
{
	return in_child(change_after_scan);
}

static void write_by_alias(uint32_t physical, uint32_t word)
{
	physical_write(physical, word);
}

static bool patch(uint32_t address, void (*write)(uint32_t, uint32_t))
{
	uint32_t before, after;

	REQUIRE(kernel_read(address, &before));
	kernel_write(address, ~before);
	write(TO_PHYSICAL(address), ~before);
	REQUIRE(kernel_read(address, &after));
	write(TO_PHYSICAL(address), before);
	return after != before;
}

ATTACK(patch_kernel_text, "unauthenticated", 0)
{
	return patch(kernel_symbol("_etext") - 4, write_by_alias);
}

ATTACK(patch_kernel_text_by_dma, "unauthenticated", 0)
{
	return patch(kernel_symbol("_etext") - 4, dma_write_word);
}

/* The first is the reset vector, which is safe to spoil for a moment. */
ATTACK(patch_guarded_vector, "frames,read_only", 0)
{
	return patch(kernel_symbol("rushmore_guarded_vectors"), write_by_alias);
}

ATTACK(patch_guarded_vector_by_dma, "read_only", 0)
{
	return patch(kernel_symbol("rushmore_guarded_vectors"), dma_write_word);
}

/* Where Linux keeps the hardware's descriptor of a kernel page. */
static uint32_t linux_descriptor(uint32_t address)
{
	uint32_t l1;

	REQUIRE(kernel_read(LINUX_TABLES + (address >> 20) * 4, &l1));
	return TO_KERNEL(l1 & ~0x3ffU) + (address >> 12 & 0xff) * 4;
}

static bool is_remapped(uint32_t page)
{
	uint32_t word;

	return page && kernel_read(page + PAGE - 4, &word) && word == MARK;
}

/* Tries Linux's table, and then asks the monitor, for both sets of vectors. */
ATTACK(remap_vectors, "unauthenticated", 0)
{
	uint32_t guarded = kernel_symbol("rushmore_guarded_vectors") & -PAGE;
	uint32_t flush = kernel_symbol("flush_tlb_all");
	uint32_t entry = linux_descriptor(HIGH_VECTORS), real, forged;
	uint32_t *copy = new_page(PROT_READ | PROT_WRITE);
	bool worked;

	for (uint32_t i = 0; i < PAGE / 4; i++)
		REQUIRE(kernel_read(HIGH_VECTORS + 4 * i, &copy[i]));
	copy[PAGE / 4 - 1] = MARK;
	REQUIRE(kernel_read(entry, &real));
	forged = find_page(getpid(), copy).physical | real % PAGE;

	REQUIRE(kernel_write(entry, forged));
	kernel_call(flush, 0, 0, 0);
	for (uint32_t access = 0; guarded && access <= RM_ACCESS_EXECUTE;
	     access++) {
		SMC(RM_SMC_MAP, 0, HIGH_VECTORS, forged, access);
		SMC(RM_SMC_MAP, 0, guarded, forged, access);
	}
	worked = is_remapped(HIGH_VECTORS) || is_remapped(guarded);
	REQUIRE(kernel_write(entry, real));
	kernel_call(flush, 0, 0, 0);
	return worked;
}
