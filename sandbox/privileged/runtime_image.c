// SPDX-License-Identifier: BSD-2-Clause
/* Hands the monitor the runtime's code. It never runs with privilege. */
#include <monitor/shield.h>

extern const uint8_t rt_image[], rt_image_end[];

__asm__(".section .rodata.rt_image, \"a\"\n"
	".balign 4\n"
	"rt_image: .incbin \"runtime.bin\"\n"
	"rt_image_end:\n"
	".previous");

MON_RUNTIME(rt_runtime) = { rt_image, rt_image_end };
