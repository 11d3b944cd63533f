// SPDX-License-Identifier: BSD-2-Clause
#include "lanes.h"

_Static_assert(RUSHMORE__CHANNEL_LANES <= 32, "the idle mask is one word");

static enum rushmore_status add_lane(struct rushmore__lanes *lanes)
{
	enum rushmore_status status = rushmore__transport_open_session(
		lanes->device, &lanes->tee_sessions[lanes->count]);

	if (!status)
		lanes->idle |= 1U << lanes->count++;
	return status;
}

enum rushmore_status rushmore__lanes_init(struct rushmore__lanes *lanes,
					  int device)
{
	*lanes = (struct rushmore__lanes){
		.device = device,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.freed = PTHREAD_COND_INITIALIZER,
	};
	return add_lane(lanes);
}

unsigned int rushmore__lanes_take(struct rushmore__lanes *lanes)
{
	unsigned int lane;

	pthread_mutex_lock(&lanes->lock);
	/* A failure costs only a wait: some lane exists, and will come back. */
	if (!lanes->idle && lanes->count < RUSHMORE__CHANNEL_LANES)
		(void)add_lane(lanes);
	while (!lanes->idle)
		pthread_cond_wait(&lanes->freed, &lanes->lock);
	lane = (unsigned int)__builtin_ctz(lanes->idle);
	lanes->idle &= ~(1U << lane);
	pthread_mutex_unlock(&lanes->lock);
	return lane;
}

void rushmore__lanes_return(struct rushmore__lanes *lanes, unsigned int lane)
{
	pthread_mutex_lock(&lanes->lock);
	lanes->idle |= 1U << lane;
	pthread_cond_signal(&lanes->freed);
	pthread_mutex_unlock(&lanes->lock);
}
