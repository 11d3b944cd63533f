// SPDX-License-Identifier: BSD-2-Clause
/* The touches that wait for each shielded app, and for Linux. */
#include <string.h>

#include "shield.h"

#define ROOM (sizeof(linuxs.ring) / sizeof(*linuxs.ring))

static struct mon_touches linuxs;

static void post(struct mon_touches *queue, struct rm_touch touch)
{
	queue->fingers |= (touch.phase == RM_TOUCH_DOWN) << touch.finger;
	if (!(queue->fingers >> touch.finger & 1))
		return;
	/*
	 * With a gap, two taps could read as one drag. The oldest stays, since its reader
	 * may have looked at it and be about to drop it.
	 */
	if (queue->written - queue->read == ROOM) {
		queue->written = queue->read + 1;
		touch.phase = RM_TOUCH_CANCEL;
	}
	if (touch.phase == RM_TOUCH_CANCEL)
		queue->fingers = 0;
	queue->ring[queue->written++ % ROOM] = touch;
}

void mon_post_touch(uint32_t listeners, const struct rm_touch *touch)
{
	for (struct mon_process *it = mon_processes;
	     it < mon_processes + MON_PROCESSES; it++, listeners >>= 1)
		if (listeners & 1 && it->state == MON_LIVE && it->shield)
			post(&it->touches, *touch);
	if (listeners)
		post(&linuxs, *touch);
}

void mon_take_touch(struct mon_touches *queue, bool keeps_it, uint32_t r[4])
{
	memset(r, 0, sizeof(struct rm_touch));
	if (queue && queue->read != queue->written) {
		memcpy(r, &queue->ring[queue->read % ROOM],
		       sizeof(struct rm_touch));
		queue->read += !keeps_it;
	}
}

uint32_t mon_linux_touch(struct mon_core *core)
{
	uint32_t *r = core->regs.r;
	const struct mon_process *it = mon_find_process(r[1]);

	if (r[1])
		r[1] = it && it->state == MON_LIVE &&
		       it->touches.read != it->touches.written;
	else
		mon_take_touch(&linuxs, false, r + 1);
	return RM_OK;
}
