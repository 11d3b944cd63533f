// SPDX-License-Identifier: BSD-2-Clause
/*
 * The integrity monitor's rules, held against the tables as the hardware would
 * read them, and against all that a TLB could still hold.
 */
#include <integrity/mmu.h>
#include <string.h>

#include "../../../integrity-monitor/tables.h"
#include "descriptor_rule.h"
#include "fuzz.h"

#define GLOBAL UINT32_MAX
#define FRAME_OF(entry) ((entry) & ~0xfffU)
#define IN_POOL(name, physical) \
	((physical)-RM_##name##_POOL_BASE < RM_##name##_POOL_SIZE)
#define IS_USER_ONLY(space) ((space) >= 224 && (space) <= 255)

static const struct text_frames text = { TEXT_FRAME, TEXT_FRAME + TEXT_SIZE };

/* Each address that the kernel has asked for, as a TLB that never forgets. */
static FUZZ_RESET struct watch {
	uint32_t space, address, cached;
} watches[3 * FUZZ_MAX_STEPS];
static FUZZ_RESET size_t watch_count;

#define FOR_EACH(w) \
	for (struct watch *w = watches; (w) < watches + watch_count; (w)++)

void fuzz_watch(uint32_t space, uint32_t address)
{
	struct watch new = { address >> 31 ? GLOBAL : space % RM_SPACES,
			     FRAME_OF(address), 0 };

	FOR_EACH(w)
	if (w->space == new.space && w->address == new.address)
		return;
	RULE(watch_count < FUZZ_COUNT(watches));
	watches[watch_count++] = new;
}

void host_tlb_invalidated(int asid, int64_t address)
{
	FOR_EACH(w)
	if (asid < 0 || (address < 0 ? w->space == (uint32_t)asid :
				       w->address == address &&
					       (w->space == GLOBAL ||
						w->space == (uint32_t)asid)))
		w->cached = 0;
}

void fuzz_check_copy_is_unused(uint32_t frame)
{
	FOR_EACH(w)
	RULE(FRAME_OF(w->cached) != frame);
}

static uint32_t first_level(uint32_t space, uint32_t address)
{
	return host_normal_view(address >> 31 ? KERNEL_L1 :
						USER_L1(space))[address >> 20];
}

uint32_t fuzz_walk(uint32_t space, uint32_t address)
{
	uint32_t l1 = first_level(space, address);

	if (FIELD(l1, 1, 0) != 1)
		return 0;
	RULE(IN_POOL(TABLE, l1));
	return host_normal_view(l1 & ~0x3ffU)[FIELD(address, 19, 12)];
}

struct mon_group *fuzz_owner_of(uint32_t space)
{
	for (unsigned int slot = 0; space && slot < MON_PROCESSES; slot++) {
		struct mon_group *group =
			mon_find_group(mon_processes[slot].id);

		if (group && group->space == space)
			return group;
	}
	return NULL;
}

/* MCR p15, 0, Rt, CRn, CRm, opc2, under any condition. */
static bool writes_mmu_register(uint32_t mcr)
{
	if ((mcr & 0x0ff00f10) != 0x0e000f10)
		return false;
	switch (FIELD(mcr, 19, 16) << 8 | FIELD(mcr, 3, 0) << 4 |
		FIELD(mcr, 7, 5)) {
	case 0x100:
	case 0x200 ... 0x202:
	case 0x300:
	case 0xa00:
	case 0xa20 ... 0xa21:
	case 0xc00:
	case 0xd00 ... 0xd01:
		return true;
	default:
		return false;
	}
}

__attribute__((no_sanitize("address", "undefined"))) static void
check_code(const void *code, size_t size)
{
	const uint16_t *half = code;

	for (size_t i = 0; i + 1 < size / 2; i++) {
		if (!half[i])
			continue;
		if (i % 2 == 0)
			RULE(!writes_mmu_register((uint32_t)half[i + 1] << 16 |
						  half[i]));
		if (half[i] >> 13 == 7)
			RULE(!writes_mmu_register((uint32_t)half[i] << 16 |
						  half[i + 1]));
	}
}

/* In a locked space, a copy is the page that the manifest has at that address. */
static void check_locked(const struct ch_session *session, uint32_t address,
			 uint32_t entry)
{
	const struct rm_manifest *manifest = session->app->manifest;
	uint32_t linked = address - (session->process->gate - manifest->gate),
		 page = 0;

	for (unsigned int i = 0; i < manifest->segment_count; i++) {
		const struct rm_manifest_segment *segment =
			&manifest->segments[i];
		uint32_t n = (linked - segment->address) / PAGE;

		if (n < segment->pages && segment->kind != RM_SEGMENT_DATA) {
			RULE(IN_POOL(CODE, entry));
			RULE(BIT_OF(entry, 0) ==
			     (segment->kind != RM_SEGMENT_CODE));
			RULE(hal_sha256_matches(
				ch_page_hash(session->app, page + n),
				host_normal_view(FRAME_OF(entry)), PAGE));
			return;
		}
		page += segment->pages;
	}
	RULE(BIT_OF(entry, 0));
}

/* Any page of Linux's RAM may be executable here, whatever it holds. */
static void check_user_only(uint32_t address, uint32_t entry)
{
	enum page_use use = use_of(entry, text);

	RULE((entry | 1) == page_by_rule(address, entry, use));
	if (!BIT_OF(entry, 0))
		RULE(use == PAGE_IS_OPEN &&
		     entry - RM_LINUX_RAM_BASE < RM_LINUX_RAM_SIZE);
}

static void check_entry(uint32_t space, uint32_t address, uint32_t entry)
{
	const struct mon_group *owner = fuzz_owner_of(space);
	bool is_key = address == RM_GATE_KEY_PAGE;
	bool is_read_only = BIT_OF(entry, 9), is_executable = !BIT_OF(entry, 0);

	RULE(space && BIT_OF(entry, 1));
	RULE(space == GLOBAL ? !BIT_OF(entry, 5) && !BIT_OF(entry, 11) :
			       BIT_OF(entry, 11));
	RULE(FIELD(first_level(space, address), 8, 5) == (is_key ? 4 : 0));
	if (is_key) {
		RULE(owner && is_read_only && !is_executable);
		RULE(FRAME_OF(entry) == IM_KEY_PAGE(owner->process->slot));
		return;
	}
	if (IS_USER_ONLY(space)) {
		check_user_only(address, entry);
		return;
	}
	if (IN_POOL(CODE, entry))
		RULE(is_read_only);
	else
		RULE(entry ==
		     page_by_rule(address, entry, use_of(entry, text)));
	if (is_executable)
		check_code(host_normal_view(FRAME_OF(entry)), PAGE);
	if (owner)
		check_locked(&ch_sessions[owner->process->slot], address,
			     entry);
}

static void check_core(const struct host_core *core,
		       const struct mon_core *state)
{
	bool is_user_only = IS_USER_ONLY(core->contextidr);

	RULE(core->dacr == (state->in_gate ? 0x101 : 1));
	RULE(!(core->sctlr & HAL_SCTLR_V) == (state->thread || is_user_only));
	/*
	 * No privileged instruction is fetched while such a space is loaded: the
	 * core is in user mode, and its only way out is a guarded vector's SMC.
	 */
	RULE(state->user_only == is_user_only);
	if (is_user_only)
		RULE(!state->thread && (state->regs.cpsr & 0x1df) == 0x110);
	RULE(core->vbar == im_guarded_vectors && core->ttbcr == 1);
	RULE(core->contextidr < RM_SPACES);
	RULE((core->ttbr0 & ~0x7fU) == USER_L1(core->contextidr));
	RULE((core->ttbr1 & ~0x7fU) == KERNEL_L1);
	if (state->thread)
		RULE(state->thread->group->space == core->contextidr);
}

void fuzz_check_mmu(void)
{
	if (!im_guarded_vectors)
		return;
	FOR_EACH(w)
	{
		uint32_t entry = fuzz_walk(w->space, w->address);

		RULE(!w->cached || w->cached == entry);
		if (entry && !w->cached)
			check_entry(w->space, w->address, entry);
		w->cached = entry;
	}
	/* Only the first core has been through the handover itself. */
	for (unsigned int n = 0; n < RM_CORES && host_cores[n].vbar; n++)
		check_core(&host_cores[n], &fuzz_cores[n]);
	RULE(FIELD(first_level(GLOBAL, TEXT), 31, 20) == TEXT_FRAME >> 20);
}

void fuzz_check_kernel_tables(void)
{
	for (uint32_t at = RM_KERNEL_START; at; at += 1U << 20) {
		uint32_t l1 = first_level(GLOBAL, at);

		if (FIELD(l1, 1, 0) != 1) {
			RULE(l1 == section_by_rule(l1, at == TEXT, text));
			continue;
		}
		for (uint32_t page = at; page - at < 1U << 20; page += PAGE)
			if (fuzz_walk(GLOBAL, page))
				check_entry(GLOBAL, page,
					    fuzz_walk(GLOBAL, page));
	}
	check_code(hal_linux_ram(TEXT_FRAME), TEXT_SIZE);
}
