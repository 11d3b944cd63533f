/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sweep runs each secure call with all shared state set at random, and
 * logs whatever the call changed. It needs a board with one core.
 *
 *	echo start SEED >/proc/sweep	From now on, sweep the TEE driver's
 *					SMCs and those of /dev/attack.
 *	echo wait >/proc/sweep		Do the same around a secure interrupt.
 *	cat /proc/sweep			The log, which tests/shared_state.py reads.
 */
#ifndef SWEEP_H
#define SWEEP_H

/* The words of struct sweep_core, for sweep_core.S. */
#define SWEEP_FLAGS 14
#define SWEEP_EXCLUSIVE 15
#define SWEEP_BANKED 16
#define SWEEP_BANKED_COUNT 20
#define SWEEP_CORE_WORDS (SWEEP_BANKED + SWEEP_BANKED_COUNT)

/* Every MRC of CP14 and CP15, by coprocessor, opc1, CRn, CRm and opc2. */
#define SWEEP_ENCODINGS (2 * 8 * 16 * 16 * 8)

#ifndef __ASSEMBLY__
#include <linux/arm-smccc.h>
#include <linux/types.h>

/* sweep.c */
void sweep_smc(unsigned long a0, unsigned long a1, unsigned long a2,
	       unsigned long a3, unsigned long a4, unsigned long a5,
	       unsigned long a6, unsigned long a7,
	       struct arm_smccc_res *result);
__printf(1, 2) void sweep_log(const char *format, ...);
u32 sweep_random(void);

/* sweep_state.c. This is false if the read is undefined. */
bool sweep_read_cp15(u32 opc1, u32 crn, u32 crm, u32 opc2, u32 *value);
/* Interrupts are masked from the second of these calls to the last. */
int sweep_find_state(void);
void sweep_vary_state(bool mask_linux);
void sweep_compare_state(void);
void sweep_restore_state(void);

/* sweep_core.S. These two load sweep_core[], and store it afterwards. */
extern u32 sweep_core[SWEEP_CORE_WORDS];
void sweep_core_call(void);
void sweep_core_wait(void);

struct sweep_neon {
	u32 halves[64], fpscr, fpexc;
};

/* Both need a CPACR that allows everything, and leave the FPEXC in `neon`. */
void sweep_load_neon(const struct sweep_neon *neon);
void sweep_store_neon(struct sweep_neon *neon);

struct sweep_stub {
	u32 instruction, back;
};

extern const struct sweep_stub sweep_reads[SWEEP_ENCODINGS];
extern const struct sweep_stub sweep_writes[], sweep_writes_end[];
#endif

#endif
