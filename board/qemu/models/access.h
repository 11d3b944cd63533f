/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terms in which every unit on the bus judges an access. */
#ifndef HW_RUSHMORE_ACCESS_H
#define HW_RUSHMORE_ACCESS_H

#include "exec/memory.h"

enum {
	RIGHT_WRITE = 1,
	RIGHT_READ = 2,
	RIGHT_ALL = RIGHT_READ | RIGHT_WRITE,
};

typedef struct BusAccess {
	hwaddr addr;
	bool secure;
	bool user;
	bool write;
	bool dma;
} BusAccess;

/* In MemTxAttrs.requester_id, which the cores leave at 0. */
#define REQUESTER_DMA 1

/* For a MemoryRegionOps whose registers are 32-bit words. */
#define WORD_REGISTERS                                                  \
	.endianness = DEVICE_LITTLE_ENDIAN, .valid.min_access_size = 4, \
	.valid.max_access_size = 4

/* For one that stands in front of other regions, and so takes anything. */
#define ANY_ACCESS                                                      \
	.endianness = DEVICE_LITTLE_ENDIAN, .valid.max_access_size = 8, \
	.valid.unaligned = true, .impl.max_access_size = 8,             \
	.impl.unaligned = true

static inline unsigned access_right(const BusAccess *access)
{
	return access->write ? RIGHT_WRITE : RIGHT_READ;
}

/* Guest accesses always carry attributes; the host's own carry none. */
static inline bool attrs_are_secure(MemTxAttrs attrs)
{
	return attrs.secure || attrs.unspecified;
}

#endif
