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
	RT_CODE,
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
bool rt_has_code(uint32_t start, uint32_t end);
/* The highest free place of that size, or 0. */
uint32_t rt_find_room(uint32_t size, uint32_t low, uint32_t high);
/* Whether there is room in the list for the changes of one call. */
bool rt_regions_can_change(void);
/* Only the record. */
void rt_set_region(struct rt_region region);

/* memory.c */
void rt_change_pages(enum rm_shield_call how, uint32_t start, uint32_t end,
		     uint32_t argument);
/* These change the record and the pages. */
void rt_map_private(struct rt_region region);
void rt_unmap(uint32_t start, uint32_t end);
uint32_t rt_place(uint32_t size, bool is_shared);
bool rt_fits(uint32_t start, uint32_t size, bool is_shared);
void rt_memory_start(uint32_t first_break, uint32_t highest_mapping);

#endif
