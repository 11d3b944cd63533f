/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The cache checker. QEMU has no caches, so this tracks what real ones might
 * hold, and ends QEMU when something would read stale data. Until a range is
 * watched, each of these does nothing.
 */
#ifndef HW_RUSHMORE_CACHES_H
#define HW_RUSHMORE_CACHES_H

#include "cpu.h"

typedef enum CacheLevel {
	CACHE_L1,
	CACHE_L2
} CacheLevel;

enum {
	CACHE_CLEAN = 1,
	CACHE_INVALIDATE = 2
};

/* From a list of the form START+SIZE:START+SIZE. */
void caches_watch(const char *ranges, Error **errp);
bool caches_are_watched(void);
void caches_attach(ARMCPU *cpu);
/* Adds the child "caches", which counts the checks made for each reader. */
void caches_publish(Object *parent);

/* @secure is the tag of the line, which need not be the core's state. */
void caches_maintain_line(CacheLevel level, unsigned actions, bool secure,
			  hwaddr address);
void caches_clean_all_of_l2(bool secure);
void caches_invalidate_instructions(const CPUState *cpu, bool everywhere);

void caches_check_walk(const CPUState *cpu, bool secure, hwaddr address);
void caches_check_display(hwaddr address, hwaddr size);

#endif
