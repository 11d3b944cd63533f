/* SPDX-License-Identifier: BSD-2-Clause */
/* What is mapped where. All of this needs the lock. */
#ifndef RT_REGIONS_H
#define RT_REGIONS_H

#include "runtime.h"

/* The bounce areas lie below the app's shared mappings, and Linux's stack above. */
#define RT_SHARED_LOW RM_SHIELD_BOUNCE(RM_SHIELD_THREADS)
#define RT_SHARED_HIGH 0x76000000U
#define RT_PRIVATE_LOW 0x10000U

enum rt_region_kind {
	RT_UNMAPPED,
	RT_ANONYMOUS,
	/* A copy of a file, or of the app's own data. */
	RT_COPIED,
	/* The app's own, and its file list. Neither can be unmapped. */
	RT_CODE,
	/* The code of a listed file. */
	RT_LIBRARY,
	/* The runtime's, though the app may have it mapped too: see view/. */
	RT_LENT,
	RT_SHARED,
};

struct rt_region {
	uint32_t start, end;
	uint8_t kind, rights; /* which are PROT_READ and PROT_WRITE */
};

extern uint32_t rt_load_bias;

/* The first that ends above the address, or NULL. */
const struct rt_region *rt_region_from(uint32_t address);
const struct rt_region *rt_region_at(uint32_t address);
bool rt_is_free(uint32_t start, uint32_t end);
bool rt_is_mapped(uint32_t start, uint32_t end);
/* Whether any of it is not the app's to unmap. */
bool rt_is_fixed(uint32_t start, uint32_t end);
/* The highest free place of that size, or 0. */
uint32_t rt_find_room(uint32_t size, uint32_t low, uint32_t high);
/* Whether there is room in the list for the changes of one call. */
bool rt_regions_can_change(void);
/* Only the record. */
void rt_set_region(struct rt_region region);

/* memory.c */
void rt_change_pages(enum rm_shield_call how, uint32_t start, uint32_t end,
		     uint32_t argument);
#define rt_protect(start, end, rights) \
	rt_change_pages(RM_SHIELD_PROTECT, start, end, rights)
/* These change the record and the pages. */
void rt_map_private(struct rt_region region);
void rt_unmap(uint32_t start, uint32_t end);
uint32_t rt_place(uint32_t size, bool is_shared);
bool rt_fits(uint32_t start, uint32_t size, bool is_shared);
/* Private zeros of kind RT_LENT, or 0. */
uint32_t rt_take_memory(uint32_t size);

/* Puts a file's bytes, from that offset, in writable pages of zeros. */
typedef int32_t rt_filler(void *source, uint32_t start, uint32_t end,
			  uint64_t offset);
/* These two take the arguments of mmap2(). The first needs no lock. */
int32_t rt_check_mapping(const uint32_t *args);
int32_t rt_map_copy(const uint32_t *args, rt_filler *fill, void *source);
/* An rt_filler, whose source is this. */
struct rt_source {
	struct rt_thread *thread;
	uint32_t descriptor;
};

rt_filler rt_copy_file;

void rt_memory_start(uint32_t first_break, uint32_t highest_mapping);

#endif
