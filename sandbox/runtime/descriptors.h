/* SPDX-License-Identifier: BSD-2-Clause */
/* Which descriptors the app has open, and what the runtime knows of each. */
#ifndef RT_DESCRIPTORS_H
#define RT_DESCRIPTORS_H

#include "runtime.h"

#define RT_DESCRIPTORS 0x100000U
/* These are not in every architecture's header. */
#define RT_GETLK64 12
#define RT_SETLKW64 14

enum rt_descriptor {
	/* Or inherited, which only Linux knows. */
	RT_CLOSED,
	RT_PLAIN,
	RT_RANDOM,
	RT_INTO_PIPE,
	RT_MONOTONIC_TIMER,
	/* The rest are for view/. This one takes a reader's writes. */
	RT_OUTLET,
	RT_SOCKET,
	/* A pipe, a pair of sockets or an eventfd that the app has made. */
	RT_WAKER,
	/*
	 * The runtime's own. The app may close one, and its number be used again,
	 * so each owner has a kind: the channel this, and each touch screen a later.
	 */
	RT_HIDDEN,
	/* From here up, each is one of the files that the runtime presents. */
	RT_FIRST_FILE = 16,
	RT_KINDS = 256,
};

/* Ends the app if that one is open already. */
void rt_descriptor_opened(const struct rt_thread *thread, uint32_t descriptor,
			  enum rt_descriptor kind);
/* Returns `result`, which may be an error. */
int32_t rt_descriptor_is(const struct rt_thread *thread, int32_t result,
			 enum rt_descriptor kind);
enum rt_descriptor rt_descriptor_kind(uint32_t descriptor);
/* None above it has ever been open. */
uint32_t rt_highest_descriptor(void);
void rt_descriptors_start(const struct rt_thread *thread);
int32_t rt_close_locked(const struct rt_thread *thread, uint32_t descriptor);

/* epoll.c */
void rt_epoll_forget(uint32_t first, uint32_t last);
void rt_epoll_forget_locked(uint32_t first, uint32_t last);

#endif
