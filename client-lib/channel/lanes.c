// SPDX-License-Identifier: BSD-2-Clause
#include "lanes.h"

_Static_assert(RM_CHANNEL_LANES <= 32, "the idle mask is one word");

static enum rushmore_status add_lane(struct rm_lanes *lanes)
{
	enum rushmore_status status = rm_transport_open_session(
		lanes->device, &lanes->tee_sessions[lanes->count]);

	if (!status)
		lanes->idle |= 1U << lanes->count++;
	return status;
}

enum rushmore_status rm_lanes_init(struct rm_lanes *lanes, int device)
{
	*lanes = (struct rm_lanes){
		.device = device,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.freed = PTHREAD_COND_INITIALIZER,
	};
	return add_lane(lanes);
}

unsigned int rm_lanes_take(struct rm_lanes *lanes)
{
	unsigned int lane;

	pthread_mutex_lock(&lanes->lock);
	/* A failure costs only a wait: some lane exists, and will come back. */
	if (!lanes->idle && lanes->count < RM_CHANNEL_LANES)
		(void)add_lane(lanes);
	while (!lanes->idle)
		pthread_cond_wait(&lanes->freed, &lanes->lock);
	lane = (unsigned int)__builtin_ctz(lanes->idle);
	lanes->idle &= ~(1U << lane);
	pthread_mutex_unlock(&lanes->lock);
	return lane;
}

void rm_lanes_return(struct rm_lanes *lanes, unsigned int lane)
{
	pthread_mutex_lock(&lanes->lock);
	lanes->idle |= 1U << lane;
	pthread_cond_signal(&lanes->freed);
	pthread_mutex_unlock(&lanes->lock);
}
