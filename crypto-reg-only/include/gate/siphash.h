/* SPDX-License-Identifier: BSD-2-Clause */
/* The secure world's side of the MAC that the gate computes. */
#ifndef GATE_SIPHASH_H
#define GATE_SIPHASH_H

#include <stddef.h>
#include <stdint.h>

/*
 * tag = SipHash-2-4-128(key, direction || message), with direction as eight
 * little-endian bytes. Any alignment; the time depends on size alone. The ARM
 * build reads each byte once and leaves no secret on the stack.
 */
void rm_siphash128(uint8_t tag[16], const uint8_t key[16], uint64_t direction,
		   const void *message, size_t size);

#endif
