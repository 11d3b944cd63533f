// SPDX-License-Identifier: BSD-2-Clause
/* What Debian's libsodium and libgcc expect of a C library, or would take from it. */
#include <sodium.h>
#include <string.h>

/* A fault ends the instance, and wipes it. */
static __attribute__((noreturn, used)) void give_up(void)
{
	__builtin_trap();
}

#define GIVES_UP(name)                                                     \
	__asm__(".weak " #name "\n.type " #name ", %function\n.set " #name \
		", give_up")

GIVES_UP(abort);
GIVES_UP(raise);
GIVES_UP(__assert_fail);
GIVES_UP(__stack_chk_fail);
GIVES_UP(sodium_misuse);
/* Nothing here makes a key for itself. */
GIVES_UP(randombytes_buf);

/* It stops an overrun by a string function. */
const uintptr_t __stack_chk_guard =
	0xff0a0000; /* NOLINT: the compiler's name */

void sodium_memzero(void *const secret, const size_t size)
{
	memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

int sodium_is_zero(const unsigned char *bytes, const size_t size)
{
	volatile unsigned char any = 0;

	for (size_t i = 0; i < size; i++)
		any |= bytes[i];
	return (int)((any - 1U) >> 8 & 1);
}

int sodium_memcmp(const void *const one, const void *const other, size_t size)
{
	volatile unsigned char any = 0;

	for (size_t i = 0; i < size; i++)
		any |= ((const uint8_t *)one)[i] ^ ((const uint8_t *)other)[i];
	return (int)((any - 1U) >> 8 & 1) - 1;
}
