// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * QEMU's own TLB has no ASIDs, and is emptied far more often than a real one.
 * This one lies behind it, and hands a walk the descriptors that an earlier walk
 * found. It has no size limit. An invalidation reaches only the entries of the
 * world that issues it, and monitor mode is secure whatever SCR.NS says.
 */
#include "qemu/osdep.h"
#include "qemu/lockable.h"
#include "exec/cputlb.h"
#include "hw/arm/fsl-imx6.h"
#include "target/arm/cpregs.h"
#include "caches.h"
#include "hooks.h"
#include "tlb.h"

#define ASIDS 256
#define GLOBAL ASIDS
#define CRM_EVERY_CORE 3

enum {
	OP_ALL,
	OP_ADDRESS,
	OP_ASID,
	OP_ADDRESS_IN_ANY_ASID
};

/* A small page, a section, a large page and a supersection. */
static const unsigned block_shifts[] = { 12, 20, 16, 24 };

typedef struct Tlb {
	QemuMutex lock;
	/* Counts invalidations, so that a walk that one overtook is not kept. */
	uint32_t generation;
	/* By ASID: from a block's key to its two descriptors. */
	GHashTable *entries[ASIDS + 1];
} Tlb;

/* By core, and then by "secure". */
static Tlb tlbs[FSL_IMX6_NUM_CPUS][2];
static unsigned core_count;

static gpointer key_of(uint32_t address, unsigned shift)
{
	return GUINT_TO_POINTER(address >> shift << shift | shift);
}

static bool is_table(uint32_t first)
{
	return (first & 3) == 1;
}

static const uint32_t *find_locked(const Tlb *tlb, unsigned asid,
				   uint32_t address)
{
	for (size_t i = 0; i < ARRAY_SIZE(block_shifts); i++) {
		gpointer key = key_of(address, block_shifts[i]);
		const uint32_t *found =
			g_hash_table_lookup(tlb->entries[GLOBAL], key) ?:
				g_hash_table_lookup(tlb->entries[asid], key);

		if (found)
			return found;
	}
	return NULL;
}

TlbWalk imx6_hook_walk_begin(CPUState *cpu, bool secure, uint32_t address,
			     bool is_debug)
{
	const CPUARMState *env = cpu_env(cpu);
	Tlb *tlb = &tlbs[cpu->cpu_index][secure];
	TlbWalk walk = { cpu, secure, is_debug, address };
	const uint32_t *found;

	walk.asid = secure ? env->cp15.contextidr_s : env->cp15.contextidr_ns;
	QEMU_LOCK_GUARD(&tlb->lock);
	walk.generation = tlb->generation;
	found = find_locked(tlb, walk.asid, address);
	if (found)
		memcpy(walk.descriptors, found, sizeof(walk.descriptors));
	walk.hit = found;
	return walk;
}

static void keep(const TlbWalk *walk, unsigned shift, bool is_global)
{
	Tlb *tlb = &tlbs[walk->cpu->cpu_index][walk->secure];

	QEMU_LOCK_GUARD(&tlb->lock);
	if (tlb->generation == walk->generation)
		g_hash_table_insert(
			tlb->entries[is_global ? GLOBAL : walk->asid],
			key_of(walk->address, shift),
			g_memdup2(walk->descriptors,
				  sizeof(walk->descriptors)));
}

uint32_t imx6_hook_walk_step(TlbWalk *walk, hwaddr place, uint32_t descriptor)
{
	unsigned level = walk->level++;

	if (walk->hit)
		return walk->descriptors[level];
	if (walk->is_debug)
		return descriptor;

	caches_check_walk(walk->cpu, walk->secure, place);
	walk->descriptors[level] = descriptor;
	if (level == 0 && (descriptor & 3) == 2)
		keep(walk, descriptor & BIT(18) ? 24 : 20,
		     !(descriptor & BIT(17)));
	else if (level == 1 && descriptor & 3)
		keep(walk, descriptor & 2 ? 12 : 16, !(descriptor & BIT(11)));
	return descriptor;
}

/* TEX[0], C and B. */
static unsigned memory_type(const uint32_t *descriptors)
{
	uint32_t last = descriptors[is_table(descriptors[0])];
	bool is_small_page = is_table(descriptors[0]) && last & 2;

	return extract32(last, is_small_page ? 6 : 12, 1) << 2 |
	       extract32(last, 2, 2);
}

bool tlb_maps_cached(CPUARMState *env, uint32_t address)
{
	bool secure = arm_is_secure(env);
	uint32_t sctlr = A32_BANKED_REG_GET(env, sctlr, secure);
	uint32_t prrr = A32_BANKED_REG_GET(env, mair0, secure);
	uint32_t nmrr = A32_BANKED_REG_GET(env, mair1, secure);
	TlbWalk walk;
	unsigned type;

	if (!(sctlr & SCTLR_M) || !(sctlr & SCTLR_C))
		return false;
	/* It misses only if another core has just invalidated the entry. */
	walk = imx6_hook_walk_begin(env_cpu(env), secure, address, true);
	if (!walk.hit)
		return true;
	type = memory_type(walk.descriptors);
	if (!(sctlr & SCTLR_TRE))
		return type & 2;
	return extract32(prrr, 2 * type, 2) == 2 &&
	       extract32(nmrr, 2 * type, 2);
}

static void forget(GHashTable *entries, unsigned op, uint32_t address)
{
	if (!g_hash_table_size(entries))
		return;
	if (op == OP_ALL || op == OP_ASID) {
		g_hash_table_remove_all(entries);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(block_shifts); i++)
		g_hash_table_remove(entries, key_of(address, block_shifts[i]));
}

static void invalidate(Tlb *tlb, unsigned op, uint32_t value)
{
	QEMU_LOCK_GUARD(&tlb->lock);
	tlb->generation++;
	if (op != OP_ASID)
		forget(tlb->entries[GLOBAL], op, value);
	if (op == OP_ADDRESS || op == OP_ASID)
		forget(tlb->entries[value % ASIDS], op, value);
	else
		for (unsigned asid = 0; asid < ASIDS; asid++)
			forget(tlb->entries[asid], op, value);
}

static void write_invalidation(CPUARMState *env, const ARMCPRegInfo *ri,
			       uint64_t value)
{
	CPUState *cpu = env_cpu(env);
	bool everywhere = ri->crm == CRM_EVERY_CORE;
	bool by_address = ri->opc2 & 1;

	for (unsigned core = 0; core < core_count; core++)
		if (everywhere || core == cpu->cpu_index)
			invalidate(&tlbs[core][arm_is_secure(env)], ri->opc2,
				   value);

	value &= TARGET_PAGE_MASK;
	if (everywhere && by_address)
		tlb_flush_page_all_cpus_synced(cpu, value);
	else if (everywhere)
		tlb_flush_all_cpus_synced(cpu);
	else if (by_address)
		tlb_flush_page(cpu, value);
	else
		tlb_flush(cpu);
}

static void define_invalidations(ARMCPU *cpu, unsigned crm, unsigned last_op)
{
	for (unsigned op = OP_ALL; op <= last_op; op++) {
		const ARMCPRegInfo invalidation = {
			.name = "TLBI",
			.cp = 15,
			.crn = 8,
			.crm = crm,
			.opc2 = op,
			.access = PL1_W,
			.type = ARM_CP_NO_RAW | ARM_CP_OVERRIDE,
			.writefn = write_invalidation,
		};

		define_one_arm_cp_reg(cpu, &invalidation);
	}
}

void tlb_attach(ARMCPU *cpu)
{
	for (int secure = 0; secure < 2; secure++) {
		Tlb *tlb = &tlbs[CPU(cpu)->cpu_index][secure];

		qemu_mutex_init(&tlb->lock);
		for (size_t i = 0; i < ARRAY_SIZE(tlb->entries); i++)
			tlb->entries[i] =
				g_hash_table_new_full(NULL, NULL, NULL, g_free);
	}
	core_count++;

	define_invalidations(cpu, CRM_EVERY_CORE, OP_ADDRESS_IN_ANY_ASID);
	/* The TLB is unified, so the instruction and data forms do the same. */
	define_invalidations(cpu, 5, OP_ASID);
	define_invalidations(cpu, 6, OP_ASID);
	define_invalidations(cpu, 7, OP_ADDRESS_IN_ANY_ASID);
}
