// SPDX-License-Identifier: GPL-2.0
/* Time, and waiting. A waiter looks at its condition after every schedule, so no queue is kept. */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/sched.h>

#include "parts.h"

/* About a byte's time on the bus. */
#define POLL_NS 25000

unsigned long volatile jiffies;

static void set_jiffies(u64 ns)
{
	jiffies = (unsigned long)div_u64(ns, NSEC_PER_SEC / HZ);
}

void shim_update_jiffies(void)
{
	set_jiffies(rm_driver_nanoseconds());
}

static void wait_ns(u64 ns)
{
	set_jiffies(rm_driver_delay(ns));
}

static void delay_us(unsigned long us)
{
	wait_ns((u64)us * NSEC_PER_USEC);
}

static void delay_scaled_us(unsigned long scaled)
{
	delay_us(scaled / UDELAY_MULT);
}

struct arm_delay_ops arm_delay_ops = { .const_udelay = delay_scaled_us,
				       .udelay = delay_us };

void usleep_range_state(unsigned long least, unsigned long most,
			unsigned int state)
{
	delay_us(least);
}

void msleep(unsigned int ms)
{
	wait_ns((u64)ms * NSEC_PER_MSEC);
}

void schedule(void)
{
	if (!shim_run_handler(SHIM_BUS_IRQ))
		wait_ns(POLL_NS);
}

long schedule_timeout(long timeout)
{
	const unsigned long before = jiffies;

	schedule();
	return max(timeout - (long)(jiffies - before), 0L);
}

void __init_waitqueue_head(struct wait_queue_head *queue, const char *name,
			   struct lock_class_key *key)
{
}

void init_wait_entry(struct wait_queue_entry *entry, int flags)
{
}

long prepare_to_wait_event(struct wait_queue_head *queue,
			   struct wait_queue_entry *entry, int state)
{
	return 0;
}

void finish_wait(struct wait_queue_head *queue, struct wait_queue_entry *entry)
{
}

int __wake_up(struct wait_queue_head *queue, unsigned int mode, int count,
	      void *key)
{
	return 0;
}

void __mutex_init(struct mutex *mutex, const char *name,
		  struct lock_class_key *key)
{
}

void mutex_lock(struct mutex *mutex)
{
}

void mutex_unlock(struct mutex *mutex)
{
}

/* A driver may own a timer. Starting one is in unreached.c. */
void hrtimer_init(struct hrtimer *timer, clockid_t clock,
		  enum hrtimer_mode mode)
{
}
