/* SPDX-License-Identifier: BSD-2-Clause */
/* All that the runtime asks of the processor and the monitor: see entry.S. */
#ifndef RT_MACHINE_H
#define RT_MACHINE_H

#include <abi/shield.h>
#include <stdbool.h>
#include <stddef.h>

/* One of the runtime's calls to the monitor. `number` is a system call's. */
uint64_t rt_call(enum rm_shield_call call, const uint32_t args[6],
		 uint32_t number);
/* One that has one argument, and four results. */
void rt_call_for_four(uint32_t argument, void *results,
		      enum rm_shield_call call);

/*
 * The only ways to the app's memory and to Linux's. Each reads a byte once, and
 * returns false at a fault. They check no address: see access.h.
 */
bool rt_raw_read(void *to, uint32_t from, uint32_t size);
bool rt_raw_write(uint32_t to, const void *from, uint32_t size);
bool rt_raw_move(uint32_t to, uint32_t from, uint32_t size);
/* Stores `wanted` if the word is `*expected`, which becomes what it was. */
bool rt_raw_exchange(uint32_t address, uint32_t *expected, uint32_t wanted);

/* The runtime uses no floating-point register, so these are the app's. */
struct rt_fp {
	uint64_t d[32];
	uint32_t fpscr;
};

void rt_fp_save(struct rt_fp *fp);
void rt_fp_load(const struct rt_fp *fp);

struct rm_shield_thread *rt_block_of(unsigned int number);
struct rm_shield_start *rt_start_page(void);

/* Where a handler returns to if it was installed without SA_RESTORER. */
uint32_t rt_default_restorer(bool has_info);

/* OpenSSL's. */
void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4]);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

/* Where entry.S goes. The app goes on when it returns. */
void rt_upcall(enum rm_shield_upcall why, struct rm_shield_thread *block,
	       uint32_t linux_stack, unsigned int number);

#endif
