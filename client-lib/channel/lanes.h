/* SPDX-License-Identifier: BSD-2-Clause */
/* A pool of TEE sessions, since OP-TEE runs one call at a time in each. */
#ifndef RUSHMORE__CHANNEL_LANES_H
#define RUSHMORE__CHANNEL_LANES_H

#include <pthread.h>

#include "channel.h"

struct rushmore__lanes {
	int device;
	pthread_mutex_t lock;
	pthread_cond_t freed;
	unsigned int count; /* grows on demand, from 1 */
	uint32_t idle; /* a bit for each lane */
	uint32_t tee_sessions[RUSHMORE__CHANNEL_LANES];
};

/* The lanes end when the device is closed. */
enum rushmore_status rushmore__lanes_init(struct rushmore__lanes *lanes,
					  int device);

/* Waits if every lane is busy and no more can be opened. */
unsigned int rushmore__lanes_take(struct rushmore__lanes *lanes);
void rushmore__lanes_return(struct rushmore__lanes *lanes, unsigned int lane);

#endif
