/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Calls into the gate, from ARM or Thumb code. Each returns RM_GATE_OK,
 * RM_GATE_MISMATCH or RM_GATE_REFUSED, or -ENOSYS in a process that is not
 * attested. Buffers may have any alignment. A bad address faults as it would
 * in any other function.
 */
#ifndef GATE_CALL_H
#define GATE_CALL_H

#include <abi/gate.h>
#include <stddef.h>
#include <stdint.h>

struct rm_gate_result {
	int status;
	uint32_t session; /* after RM_GATE_SESSION */
};

#ifdef __arm__
static inline struct rm_gate_result
rm_gate_call(uint32_t operation, const void *in, size_t size, const void *out)
{
	register uint32_t r0 __asm__("r0") = operation;
	register uintptr_t r1 __asm__("r1") = (uintptr_t)in;
	register size_t r2 __asm__("r2") = size;
	register uintptr_t r3 __asm__("r3") = (uintptr_t)out;

	/* r7 may be Thumb's frame pointer, which cannot be an operand. */
	__asm__ volatile("mov r4, r7\n\t"
			 "movw r7, %[low]\n\t"
			 "movt r7, %[high]\n\t"
			 "bl rushmore_gate\n\t"
			 "mov r7, r4"
			 : "+r"(r0), "+r"(r1)
			 : "r"(r2),
			   "r"(r3), [low] "i"(RM_GATE_SYSCALL & 0xffff),
			   [high] "i"(RM_GATE_SYSCALL >> 16)
			 : "r4", "ip", "lr", "cc", "memory");
	return (struct rm_gate_result){ .status = (int)r0, .session = r1 };
}
#else
/* A host test plays the monitor and the gate. */
struct rm_gate_result rm_gate_call(uint32_t operation, const void *in,
				   size_t size, const void *out);
#endif

static inline int rm_gate_session(uint32_t *session)
{
	struct rm_gate_result result =
		rm_gate_call(RM_GATE_SESSION, NULL, 0, NULL);

	if (result.status == RM_GATE_OK)
		*session = result.session;
	return result.status;
}

/* The tag must not overlap the body. */
static inline int rm_gate_mac_request(uint8_t tag[RM_MAC_SIZE],
				      const void *body, size_t size)
{
	return rm_gate_call(RM_GATE_MAC_REQUEST, body, size, tag).status;
}

static inline int rm_gate_verify_reply(const uint8_t tag[RM_MAC_SIZE],
				       const void *body, size_t size)
{
	return rm_gate_call(RM_GATE_VERIFY_REPLY, body, size, tag).status;
}

/* The size is a multiple of 8, and the buffers must not overlap. */
static inline int rm_gate_tea_encrypt(void *out, const void *in, size_t size)
{
	return rm_gate_call(RM_GATE_TEA_ENCRYPT, in, size, out).status;
}

static inline int rm_gate_tea_decrypt(void *out, const void *in, size_t size)
{
	return rm_gate_call(RM_GATE_TEA_DECRYPT, in, size, out).status;
}

#endif
