/* SPDX-License-Identifier: BSD-2-Clause */
/* A pool of TEE sessions, since OP-TEE runs one call at a time in each. */
#ifndef RUSHMORE_CHANNEL_LANES_H
#define RUSHMORE_CHANNEL_LANES_H

#include <pthread.h>

#include "channel.h"

struct rm_lanes {
	int device;
	pthread_mutex_t lock;
	pthread_cond_t freed;
	unsigned int count; /* grows on demand, from 1 */
	uint32_t idle; /* a bit for each lane */
	uint32_t tee_sessions[RM_CHANNEL_LANES];
};

/* The lanes end when the device is closed. */
enum rushmore_status rm_lanes_init(struct rm_lanes *lanes, int device);

/* Waits if every lane is busy and no more can be opened. */
unsigned int rm_lanes_take(struct rm_lanes *lanes);
void rm_lanes_return(struct rm_lanes *lanes, unsigned int lane);

#endif
