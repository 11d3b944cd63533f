// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs every path of the gate for ever, for tests/gate_sweep.py to interrupt.
 * Each call faults on its input and on its output before it completes. The
 * input is always zeros, so each turn of the loop computes the same values.
 */
#include <err.h>
#include <gate/call.h>
#include <sys/mman.h>

#define PAGE 4096
#define BUFFERS ((void *)0x20000000)

static void call(uint32_t operation, size_t size, int expected)
{
	uint8_t *in = BUFFERS, *out = in + PAGE;
	int status;

	if (madvise(BUFFERS, 2 * PAGE, MADV_DONTNEED))
		err(1, "madvise");
	status = rm_gate_call(operation, in, size, out).status;
	if (status != expected)
		errx(1, "operation %u answered %d", operation, status);
}

int main(void)
{
	if (mmap(BUFFERS, 2 * PAGE, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
		err(1, "mmap");
	for (;;) {
		call(RM_GATE_MAC_REQUEST, 9, RM_GATE_OK);
		call(RM_GATE_VERIFY_REPLY, 9, RM_GATE_MISMATCH);
		call(RM_GATE_TEA_ENCRYPT, 8, RM_GATE_OK);
		call(RM_GATE_TEA_DECRYPT, 8, RM_GATE_OK);
		call(RM_GATE_TEA_DECRYPT + 1, 8, RM_GATE_REFUSED);
	}
}
