// SPDX-License-Identifier: BSD-2-Clause
/* What the keeper and modules have of <string.h>. They have no C library. */
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

#define STEP 64

/* Forwards, and so also right for an overlap with `to` below `from`. */
static void *copy_forwards(void *to, const void *from, size_t size)
{
	uint8_t *next = to;
	const uint8_t *source = from;

	if (size >= STEP)
		__asm__ volatile("1: vld1.8 {d0-d3}, [%1]!\n"
				 "vld1.8 {d4-d7}, [%1]!\n"
				 "vst1.8 {d0-d3}, [%0]!\n"
				 "vst1.8 {d4-d7}, [%0]!\n"
				 "subs %2, #1\n"
				 "bne 1b"
				 : "+r"(next), "+r"(source),
				   "+r"((size_t){ size / STEP })
				 :
				 : "q0", "q1", "q2", "q3", "cc", "memory");
	for (size %= STEP; size >= 8; size -= 8, next += 8, source += 8)
		vst1_u8(next, vld1_u8(source));
	while (size--)
		*next++ = *source++;
	return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
	return copy_forwards(to, from, size);
}

void *memmove(void *to, const void *from, size_t size)
{
	if ((uintptr_t)to - (uintptr_t)from >= size)
		return copy_forwards(to, from, size);
	while (size--)
		((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
	return to;
}

void *memset(void *to, int value, size_t size)
{
	const uint8x16_t bytes = vdupq_n_u8((uint8_t)value);
	uint8_t *next = to;

	if (size >= STEP)
		__asm__ volatile("vmov q0, %q2\n"
				 "vmov q1, %q2\n"
				 "1: vst1.8 {d0-d3}, [%0]!\n"
				 "vst1.8 {d0-d3}, [%0]!\n"
				 "subs %1, #1\n"
				 "bne 1b"
				 : "+r"(next), "+r"((size_t){ size / STEP })
				 : "w"(bytes)
				 : "q0", "q1", "cc", "memory");
	for (size %= STEP; size >= 8; size -= 8, next += 8)
		vst1_u8(next, vget_low_u8(bytes));
	while (size--)
		*next++ = (uint8_t)value;
	return to;
}

int memcmp(const void *one, const void *other, size_t size)
{
	for (const uint8_t *a = one, *b = other; size--; a++, b++)
		if (*a != *b)
			return *a - *b;
	return 0;
}

size_t strnlen(const char *text, size_t most)
{
	size_t length = 0;

	while (length < most && text[length])
		length++;
	return length;
}

size_t strlen(const char *text)
{
	return strnlen(text, INT32_MAX);
}

int strncmp(const char *one, const char *other, size_t most)
{
	const size_t length = strnlen(one, most);

	return memcmp(one, other, length + (length < most));
}

int strcmp(const char *one, const char *other)
{
	return strncmp(one, other, INT32_MAX);
}
