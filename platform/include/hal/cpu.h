/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The normal world's CP15 registers on this core. They are the normal world's
 * only in monitor mode with SCR.NS set, which is how all of monitor/ runs. A
 * yielding call must never get here: host tests assert it. Operations are still
 * secure ones, which reach both worlds' instructions but not Linux's TLB entries.
 */
#ifndef HAL_CPU_H
#define HAL_CPU_H

#include <hal/memory_map.h>
#include <stdint.h>

/* clang-format off */
#define HAL_CP15_TABLE(X) \
	X(mpidr,	c0, c0, 5) \
	X(id_mmfr0,	c0, c1, 4) \
	X(sctlr,	c1, c0, 0) \
	X(nsacr,	c1, c1, 2) \
	X(ttbr0,	c2, c0, 0) \
	X(ttbr1,	c2, c0, 1) \
	X(ttbcr,	c2, c0, 2) \
	X(dacr,		c3, c0, 0) \
	X(dfsr,		c5, c0, 0) \
	X(dfar,		c6, c0, 0) \
	X(icialluis,	c7, c1, 0) \
	X(bpiallis,	c7, c1, 6) \
	X(bpiall,	c7, c5, 6) \
	X(tlbimvais,	c8, c3, 1) \
	X(prrr,		c10, c2, 0) \
	X(nmrr,		c10, c2, 1) \
	X(vbar,		c12, c0, 0) \
	X(fcseidr,	c13, c0, 0) \
	X(contextidr,	c13, c0, 1) \
	X(tpidruro,	c13, c0, 3)
/* clang-format on */

#ifndef RM_HOST
#define HAL_CP15(name, crn, crm, op)                                    \
	static inline uint32_t hal_read_##name(void)                    \
	{                                                               \
		uint32_t value;                                         \
                                                                        \
		asm volatile("mrc p15, 0, %0, " #crn ", " #crm ", " #op \
			     : "=r"(value));                            \
		return value;                                           \
	}                                                               \
	static inline void hal_write_##name(uint32_t value)             \
	{                                                               \
		asm volatile("mcr p15, 0, %0, " #crn ", " #crm ", " #op \
			     :                                          \
			     : "r"(value)                               \
			     : "memory");                               \
	}

#define hal_dsb() asm volatile("dsb" : : : "memory")
#define hal_isb() asm volatile("isb" : : : "memory")
#define hal_wait_for_event() asm volatile("wfe" : : : "memory")
#define hal_send_event() asm volatile("dsb\n\tsev" : : : "memory")
#endif

HAL_CP15_TABLE(HAL_CP15)

#define HAL_SCTLR_V (1U << 13)

static inline unsigned int hal_core(void)
{
	return hal_read_mpidr() % RM_CORES;
}

/* Where a core waits for ever. */
void hal_park(void);

/* The link register and the saved status of an exception mode. */
struct hal_banked {
	uint32_t lr, spsr;
};

void hal_read_banked(uint32_t mode, struct hal_banked *banked);
void hal_write_banked(uint32_t mode, uint32_t lr, uint32_t spsr);

#endif
