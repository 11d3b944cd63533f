// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The worst that the architecture allows: a dirty line is never evicted, and any
 * line may have been fetched early. The SCU makes the cores' L1 data caches one.
 * Each world has its own line for an address.
 *
 * A core in the secure world may be about to clean what it has just written. So
 * a write counts against other readers only once that core has left.
 */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "qemu/lockable.h"
#include "exec/page-protection.h"
#include "hw/arm/fsl-imx6.h"
#include "qapi/error.h"
#include "bus.h"
#include "caches.h"
#include "hooks.h"
#include "tlb.h"

#define LINE_BYTES 32
#define PAGE_BYTES 4096
#define LINES_IN_PAGE (PAGE_BYTES / LINE_BYTES)
#define NO_CORE FSL_IMX6_NUM_CPUS
#define EXIT_STALE 70

#define DIRTY(level) BIT(level)
#define STALE(level) BIT(2 + (level))
#define ANY_DIRTY (DIRTY(CACHE_L1) | DIRTY(CACHE_L2))
#define ANY_STALE (STALE(CACHE_L1) | STALE(CACHE_L2))

typedef struct Line {
	uint8_t state[2]; /* by "secure" */
	/* Who wrote last, and in which of its visits; 0 for the normal world. */
	uint8_t core;
	uint32_t visit;
	/* When what an instruction fetch would bring in last changed. */
	uint32_t changed;
} Line;

typedef enum Reader {
	READER_LOAD,
	READER_FETCH,
	READER_WALKER,
	READER_DISPLAY,
	READERS
} Reader;

static const char *const reader_names[READERS] = { "load", "fetch", "walk",
						   "display" };

static struct {
	QemuMutex lock;
	Line *pages[DDR_SIZE / PAGE_BYTES];
	bool watching;
	uint32_t now;
	uint32_t instructions_invalidated[FSL_IMX6_NUM_CPUS];
	uint32_t visits[FSL_IMX6_NUM_CPUS];
	uint64_t checks[READERS];
} caches;

static Line *line_at(hwaddr address)
{
	hwaddr offset = address - DDR_BASE;
	Line *page =
		offset < DDR_SIZE ? caches.pages[offset / PAGE_BYTES] : NULL;

	return page ? &page[offset % PAGE_BYTES / LINE_BYTES] : NULL;
}

static G_NORETURN void fail(const char *what, hwaddr address, const Line *line)
{
	static const char *const states[] = { "dirty in L1", "dirty in L2",
					      "stale in L1", "stale in L2" };
	g_autoptr(GString) state = g_string_new(NULL);

	for (int secure = 1; secure >= 0; secure--)
		for (size_t bit = 0; bit < ARRAY_SIZE(states); bit++)
			if (line->state[secure] & BIT(bit))
				g_string_append_printf(state, "; %ssecure: %s",
						       secure ? "" : "non-",
						       states[bit]);
	error_report("caches: %s at 0x%08" HWADDR_PRIx "%s", what, address,
		     state->str);
	_exit(EXIT_STALE);
}

static bool is_dirty(const Line *line)
{
	return (line->state[false] | line->state[true]) & ANY_DIRTY;
}

static bool is_current(const Line *line, Reader reader, unsigned core,
		       bool secure, bool cached)
{
	if (!cached)
		return !is_dirty(line);
	if (reader != READER_FETCH)
		return !(line->state[secure] & ANY_STALE);
	return !(line->state[secure] & (DIRTY(CACHE_L1) | STALE(CACHE_L2))) &&
	       line->changed <= caches.instructions_invalidated[core];
}

static void check(hwaddr address, Reader reader, unsigned core, bool secure,
		  bool cached)
{
	const Line *line = line_at(address);
	g_autofree char *what = NULL;

	if (!line)
		return;
	caches.checks[reader]++;
	if (is_current(line, reader, core, secure, cached) ||
	    (line->core != core &&
	     line->visit == qatomic_read(&caches.visits[line->core])))
		return;
	what = g_strdup_printf("a %ssecure %s would see stale data",
			       secure ? "" : "non-", reader_names[reader]);
	fail(what, address, line);
}

static void store(hwaddr address, CPUState *cpu, bool secure, bool cached)
{
	Line *line = line_at(address);

	/* The rest of the line would be written back with it. */
	if (!is_current(line, READER_LOAD, cpu->cpu_index, secure, cached))
		fail("a store would merge with stale data", address, line);
	line->state[secure] |= cached ? DIRTY(CACHE_L1) : ANY_STALE;
	line->state[!secure] |= ANY_STALE;
	line->core = cpu->cpu_index;
	line->visit =
		arm_is_secure(cpu_env(cpu)) ? caches.visits[line->core] : 0;
	line->changed = caches.now + 1;
}

/* Which kinds of access to this page need no further check. */
static int unchecked_rights(hwaddr page, unsigned core, bool secure,
			    bool cached)
{
	const Line *lines = line_at(page);
	int rights = PAGE_READ | PAGE_EXEC;

	for (unsigned n = 0; n < LINES_IN_PAGE; n++) {
		if (!is_current(&lines[n], READER_LOAD, core, secure, cached))
			rights &= ~PAGE_READ;
		if (!is_current(&lines[n], READER_FETCH, core, secure, cached))
			rights &= ~PAGE_EXEC;
	}
	return rights;
}

/* A TLB entry for less than a page sends every access back here. */
void imx6_hook_access(CPUState *cpu, CPUTLBEntryFull *entry, vaddr address,
		      MMUAccessType type, int size)
{
	hwaddr first = entry->phys_addr, page = ROUND_DOWN(first, PAGE_BYTES);
	hwaddr end = MIN(first + MAX(size, 1), page + PAGE_BYTES);
	bool secure = entry->attrs.secure, cached;
	unsigned core = cpu->cpu_index;
	int rights = 0;

	if (!caches.watching || !line_at(first))
		return;
	cached = tlb_maps_cached(cpu_env(cpu), address);

	QEMU_LOCK_GUARD(&caches.lock);
	for (hwaddr at = ROUND_DOWN(first, LINE_BYTES); at < end;
	     at += LINE_BYTES) {
		if (type == MMU_DATA_STORE)
			store(at, cpu, secure, cached);
		else
			check(at,
			      type == MMU_INST_FETCH ? READER_FETCH :
						       READER_LOAD,
			      core, secure, cached);
	}
	if (type != MMU_DATA_STORE)
		rights = unchecked_rights(page, core, secure, cached);
	if (rights & BIT(type))
		entry->prot &= rights;
	else
		entry->lg_page_size = 0;
}

void caches_check_walk(const CPUState *cpu, bool secure, hwaddr address)
{
	if (!caches.watching)
		return;
	QEMU_LOCK_GUARD(&caches.lock);
	check(address, READER_WALKER, cpu->cpu_index, secure, true);
}

void caches_check_display(hwaddr address, hwaddr size)
{
	if (!caches.watching)
		return;
	QEMU_LOCK_GUARD(&caches.lock);
	for (hwaddr at = address; at < address + size; at += LINE_BYTES)
		check(at, READER_DISPLAY, NO_CORE, true, false);
}

static void clean(Line *line, CacheLevel level, bool secure)
{
	if (!(line->state[secure] & DIRTY(level)))
		return;
	line->state[secure] &= ~DIRTY(level);
	if (level == CACHE_L1) {
		line->state[secure] |= DIRTY(CACHE_L2);
		line->changed = caches.now + 1;
	}
}

/* It does no good while the line could be filled again with the old data. */
static void invalidate(Line *line, CacheLevel level, bool secure)
{
	bool would_refill = level == CACHE_L1 ?
				    line->state[secure] & STALE(CACHE_L2) :
				    line->state[!secure] & ANY_DIRTY;

	if (would_refill || !(line->state[secure] & STALE(level)))
		return;
	line->state[secure] &= ~STALE(level);
	if (level == CACHE_L2)
		line->changed = caches.now + 1;
}

void caches_maintain_line(CacheLevel level, unsigned actions, bool secure,
			  hwaddr address)
{
	Line *line = line_at(address);

	if (!line)
		return;
	QEMU_LOCK_GUARD(&caches.lock);
	if (actions & CACHE_CLEAN)
		clean(line, level, secure);
	if (!(actions & CACHE_INVALIDATE))
		return;
	if (line->state[secure] & DIRTY(level))
		fail("an invalidation would lose a store", address, line);
	invalidate(line, level, secure);
}

void caches_clean_all_of_l2(bool secure)
{
	if (!caches.watching)
		return;
	QEMU_LOCK_GUARD(&caches.lock);
	for (size_t page = 0; page < ARRAY_SIZE(caches.pages); page++)
		for (unsigned n = 0; caches.pages[page] && n < LINES_IN_PAGE;
		     n++)
			for (int tag = 0; tag <= secure; tag++)
				clean(&caches.pages[page][n], CACHE_L2, tag);
}

void caches_invalidate_instructions(const CPUState *cpu, bool everywhere)
{
	if (!caches.watching)
		return;
	QEMU_LOCK_GUARD(&caches.lock);
	caches.now++;
	for (unsigned core = 0; core < FSL_IMX6_NUM_CPUS; core++)
		if (everywhere || core == cpu->cpu_index)
			caches.instructions_invalidated[core] = caches.now;
}

static void on_change_of_level(ARMCPU *cpu, void *unused)
{
	if (!arm_is_secure(&cpu->env))
		qatomic_inc(&caches.visits[CPU(cpu)->cpu_index]);
}

void caches_attach(ARMCPU *cpu)
{
	caches.visits[CPU(cpu)->cpu_index] = 1;
	if (caches.watching)
		arm_register_el_change_hook(cpu, on_change_of_level, NULL);
}

static bool watch(const char *range)
{
	hwaddr start, size;
	char rest;

	/* NOLINTNEXTLINE(cert-err34-c) */
	if (sscanf(range, "%" SCNx64 "+%" SCNx64 "%c", &start, &size, &rest) !=
		    2 ||
	    (start | size) % PAGE_BYTES || size > DDR_SIZE ||
	    start - DDR_BASE > DDR_SIZE - size)
		return false;
	for (hwaddr at = start; at < start + size; at += PAGE_BYTES)
		if (!line_at(at))
			caches.pages[(at - DDR_BASE) / PAGE_BYTES] =
				g_new0(Line, LINES_IN_PAGE);
	return true;
}

void caches_watch(const char *ranges, Error **errp)
{
	g_auto(GStrv) each = g_strsplit(ranges, ":", 0);

	if (!caches.watching)
		qemu_mutex_init(&caches.lock);
	caches.watching = true;
	for (char **range = each; *range; range++) {
		if (!watch(*range)) {
			error_setg(
				errp,
				"'%s' is not START+SIZE, in hex, of whole pages of DDR",
				*range);
			return;
		}
	}
}

bool caches_are_watched(void)
{
	return caches.watching;
}

void caches_publish(Object *parent)
{
	Object *obj = object_property_add_new_container(parent, "caches");

	for (Reader reader = 0; reader < READERS; reader++)
		object_property_add_uint64_ptr(obj, reader_names[reader],
					       &caches.checks[reader],
					       OBJ_PROP_FLAG_READ);
}
