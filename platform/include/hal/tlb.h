/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The normal world's TLB entries. Monitor mode is secure whatever SCR.NS says,
 * so an invalidation issued there misses them, and a core with no hypervisor
 * has no operation that reaches across. The monitor therefore runs a few
 * instructions of its own in the normal world, with every exception masked.
 * Assembly includes this.
 */
#ifndef HAL_TLB_H
#define HAL_TLB_H

/* The normal world must map a copy of the stub here, for good. */
#define HAL_TLB_STUB_ADDRESS 0xffff2000
#define HAL_TLB_STUB_SIZE 64

/* The first three reach every core. */
#define HAL_TLB_ALL 0
#define HAL_TLB_ASID 1
/* The operand is an address and an ASID. A global entry matches any ASID. */
#define HAL_TLB_PAGE 2
#define HAL_TLB_ALL_ON_THIS_CORE 3

#ifndef __ASSEMBLER__
#include <stdint.h>

extern const uint32_t hal_tlb_stub[HAL_TLB_STUB_SIZE / sizeof(uint32_t)];

/* In monitor mode. The entries and their branch predictions are gone on return. */
void hal_tlb_invalidate(uint32_t operand, unsigned int scope);
#endif

#endif
