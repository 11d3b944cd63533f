/* SPDX-License-Identifier: BSD-2-Clause */
/* A gate that leaves TEA to the C compiler, for the checker to refuse. */
	.arm
	.section .rushmore.gate, "ax", %progbits
	.global	rushmore_gate
rushmore_gate:
	svc	#0
	bx	lr
	add	r0, r12, #16
	b	plain_tea_encrypt

	.section .note.GNU-stack, "", %progbits
