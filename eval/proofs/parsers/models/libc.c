// SPDX-License-Identifier: BSD-2-Clause
/* The C library. Each function first asserts what the standard asks of its caller. */
#include <stdlib.h>
#include <string.h>

#include "libc.h"

extern __CPROVER_thread_local __CPROVER_size_t __CPROVER_max_malloc_size;

uint32_t any_index;

/* While CBMC does not know the size, it makes no variable for each byte. */
void *any_bytes(size_t size)
{
	size_t none;

	__CPROVER_assert(size <= __CPROVER_max_malloc_size,
			 "a pointer has room for the offset");
	GIVEN(none < 2 && none % 2 == 0);
	return __CPROVER_allocate(size + none, false);
}

void *any_buffer(size_t size)
{
	return any_bytes(size <= __CPROVER_max_malloc_size ? size : 0);
}

/*
 * CBMC checks an assignment against what a loop may change, but not the replacement of an
 * array. So a path that goes no further assigns to any one of the bytes.
 */
static void replace(char *to, const char *from, size_t size)
{
	const size_t at = ANY(size_t);

	if (at < size && __CPROVER_w_ok(to, size)) {
		to[at] = 0;
		GIVEN(false);
	}
	__CPROVER_array_replace(to, from);
}

void scramble(void *bytes, size_t size)
{
	if (size) {
		char any[size];

		replace(bytes, any, size);
	}
}

void check_copy(void *to, const void *from, size_t size)
{
	const size_t apart = (size_t)__CPROVER_POINTER_OFFSET(to) -
			     (size_t)__CPROVER_POINTER_OFFSET(from);

	__CPROVER_assert(__CPROVER_r_ok(from, size), "may read the source");
	__CPROVER_assert(__CPROVER_w_ok(to, size), "may write the copy");
	__CPROVER_assert(!__CPROVER_same_object(to, from) ||
				 (apart >= size && -apart >= size),
			 "the two do not overlap");
}

void *copy_exactly(void *to, const void *from, size_t size)
{
	check_copy(to, from, size);
	if (size) {
		char bytes[size];

		__CPROVER_array_copy(bytes, (const char *)from);
		replace(to, bytes, size);
	}
	return to;
}

void *copy_roughly(void *to, const void *from, size_t size)
{
	check_copy(to, from, size);
	__CPROVER_havoc_object(to);
	return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
	return copy_exactly(to, from, size);
}

void *memset(void *to, int byte, size_t size)
{
	__CPROVER_assert(__CPROVER_w_ok(to, size), "may write to");
	if (size) {
		char bytes[size];

		__CPROVER_array_set(bytes, (char)byte);
		replace(to, bytes, size);
	}
	return to;
}

int compare_roughly(const void *a, const void *b, size_t size)
{
	READS(a, size);
	READS(b, size);
	return ANY(int);
}

/* It may also find a difference where there is none. */
int memcmp(const void *a, const void *b, size_t size)
{
	READS(a, size);
	READS(b, size);
	if (any_index < size &&
	    ((const char *)a)[any_index] != ((const char *)b)[any_index])
		return ANY(int) ?: 1;
	return ANY(int);
}

/* Its callers give it two whole arrays. */
int strncmp(const char *a, const char *b, size_t size)
{
	return compare_roughly(a, b, size);
}

void *malloc(size_t size)
{
	return ANY(bool) ? NULL : any_bytes(size);
}

void *calloc(size_t count, size_t size)
{
	return ANY(bool) || (uint64_t)count * size > SIZE_MAX ?
		       NULL :
		       __CPROVER_allocate(count * size, true);
}

/* CBMC remembers one freed object, which may be any of them. */
extern const void *__CPROVER_deallocated;

void free(void *bytes)
{
	if (!bytes)
		return;
	__CPROVER_assert(__CPROVER_DYNAMIC_OBJECT(bytes) &&
				 !__CPROVER_POINTER_OFFSET(bytes) &&
				 bytes != __CPROVER_deallocated,
			 "it is on the heap");
	if (ANY(bool))
		__CPROVER_deallocated = bytes;
}

void __atomic_thread_fence(int order)
{
}
