/* SPDX-License-Identifier: BSD-2-Clause */
/* Copies to and from the app's memory and the bounce area. False means EFAULT. */
#ifndef RT_ACCESS_H
#define RT_ACCESS_H

#include "runtime.h"

/* A bounce area, after the signal that Linux leaves at its start. */
#define RT_WAKE_WORD 128
#define RT_LOCK_WORD 132 /* in the first thread's alone */
/* For a call of the runtime's own, which may come in the midst of the app's. */
#define RT_SCRATCH 256
#define RT_ARGUMENTS RT_PAGE
/* The most data that one call to Linux carries. */
#define RT_MOST_DATA (RM_SHIELD_BOUNCE_SIZE - 0x10000U)

/* The runtime's own memory is out of reach of any pointer of the app's. */
static inline bool rt_is_user(uint32_t address, uint32_t size)
{
	return size <= RM_USER_END && address <= RM_USER_END - size;
}

static inline bool rt_is_shared(uint32_t address, uint32_t size)
{
	return address >= RM_SHIELD_SHARED_START && rt_is_user(address, size);
}

static inline bool rt_read(void *to, uint32_t from, uint32_t size)
{
	return rt_is_user(from, size) && rt_raw_read(to, from, size);
}

static inline bool rt_write(uint32_t to, const void *from, uint32_t size)
{
	return rt_is_user(to, size) && rt_raw_write(to, from, size);
}

static inline bool rt_move(uint32_t to, uint32_t from, uint32_t size)
{
	return rt_is_user(to, size) && rt_is_user(from, size) &&
	       rt_raw_move(to, from, size);
}

#define rt_get(object, from) rt_read(&(object), from, sizeof(object))
#define rt_put(to, object) rt_write(to, &(object), sizeof(object))

static inline bool rt_put_word(uint32_t to, uint32_t word)
{
	return rt_put(to, word);
}

bool rt_zero(uint32_t to, uint32_t size);

/*
 * Copies a string and nothing after it, and returns its size with the NUL.
 * -EFAULT, or -ENAMETOOLONG if it does not fit in `room`.
 */
int32_t rt_move_string(uint32_t to, uint32_t from, uint32_t room);

/* These two are for the runtime's own memory. */
uint32_t rt_length(const char *text);
int rt_compare(const void *a, const void *b, uint32_t size);

/* Part of the thread's bounce area, until the app's next call. 0 if it is full. */
uint32_t rt_reserve(struct rt_thread *thread, uint32_t size);
/* The same, with these bytes in it. */
uint32_t rt_send(struct rt_thread *thread, const void *bytes, uint32_t size);

#endif
