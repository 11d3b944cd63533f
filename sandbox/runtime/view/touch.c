// SPDX-License-Identifier: BSD-2-Clause
/*
 * A shielded app's touch screen, whose touches come from the secure world. Linux's device
 * only says when to ask. To an app that may draw, /dev/input/event0 lies on its /dev/fb0,
 * and leaves out a finger that lands elsewhere. Otherwise it spans the panel.
 *
 * One touch becomes several events. It stays in the monitor until the app has read them
 * all, so that the descriptor is ready until then.
 */
#include <abi/touch.h>
#include <asm-generic/poll.h>
#include <linux/input-event-codes.h>
#include <linux/ioctl.h>

#include "../clock.h"
#include "parts.h"

#define MOST_IN_A_REPORT 12
#define EVENT_DEVICE 0x0d40
#define EVDEV 'E'
#define TOOL_PALM 2

/* The numbers of evdev's queries. */
enum {
	VERSION = 0x01,
	ID = 0x02,
	NAME = 0x06,
	PROPERTIES = 0x09,
	KEYS_HELD = 0x18,
	LAST_STATE = 0x1b,
	BITS = 0x20,
	AXIS = 0x40,
};

/* As Linux has these on ARM. */
struct event {
	uint32_t time[2];
	uint16_t type, code;
	int32_t value;
};

struct axis {
	int32_t value, least, most, rest[3];
};

/* A file's number. */
enum {
	ON_THE_PANEL,
	ON_THE_SURFACE
};

/* The app's descriptors share all this, so each touch goes to one of them. */
static struct {
	uint32_t down; /* a bit for each finger that the app has heard of */
	uint32_t
		leader; /* the one that stands for all, to an app that knows one */
	int32_t at[2], gesture;
	struct event waiting[MOST_IN_A_REPORT];
	uint32_t count, next;
} screen;

static int32_t side(const struct rt_file *file, unsigned int axis)
{
	if (file->number == ON_THE_PANEL)
		return axis ? RM_PANEL_HEIGHT : RM_PANEL_WIDTH;
	return axis ? rt_manifest->area_height : rt_manifest->area_width;
}

static int32_t place(const struct rt_file *file, const struct rm_touch *touch,
		     unsigned int axis)
{
	int32_t at = axis ? touch->y : touch->x;

	if (file->number == ON_THE_SURFACE)
		at -= axis ? rt_manifest->area_y : rt_manifest->area_x;
	return HAL_MAX(0, HAL_MIN(at, side(file, axis) - 1));
}

static void add(uint16_t type, uint16_t code, int32_t value)
{
	screen.waiting[screen.count++] =
		(struct event){ .type = type, code, value };
}

/* A reader of slots sees a palm, and one that knows only BTN_TOUCH sees events lost. */
static void cancel(void)
{
	add(EV_SYN, SYN_DROPPED, 0);
	for (int32_t finger = 0; finger < RM_FINGERS; finger++) {
		if (!(screen.down >> finger & 1))
			continue;
		add(EV_ABS, ABS_MT_SLOT, finger);
		add(EV_ABS, ABS_MT_TOOL_TYPE, TOOL_PALM);
		add(EV_ABS, ABS_MT_TRACKING_ID, -1);
	}
	add(EV_KEY, BTN_TOUCH, 0);
	screen.down = 0;
}

static void follow(const struct rt_file *file, const struct rm_touch *touch)
{
	const uint32_t before = screen.down;

	add(EV_ABS, ABS_MT_SLOT, touch->finger);
	add(EV_MSC, MSC_RAW, touch->steady_ms);
	if (touch->phase == RM_TOUCH_DOWN) {
		screen.down |= 1U << touch->finger;
		screen.leader = before ? screen.leader : touch->finger;
		add(EV_ABS, ABS_MT_TRACKING_ID,
		    screen.gesture = (screen.gesture + 1) & 0xffff);
		add(EV_ABS, ABS_MT_TOOL_TYPE, 0);
	} else if (touch->phase == RM_TOUCH_UP) {
		screen.down &= ~(1U << touch->finger);
		add(EV_ABS, ABS_MT_TRACKING_ID, -1);
	}
	if (!before || !screen.down)
		add(EV_KEY, BTN_TOUCH, !before);
	for (uint16_t axis = 0; axis < 2 && touch->phase != RM_TOUCH_UP;
	     axis++) {
		add(EV_ABS, ABS_MT_POSITION_X + axis, place(file, touch, axis));
		if (touch->finger == screen.leader)
			add(EV_ABS, ABS_X + axis,
			    screen.at[axis] = place(file, touch, axis));
	}
}

/* False if it is none of the app's. */
static bool report(const struct rt_file *file, const struct rm_touch *touch)
{
	const struct rt_time time = rt_time_of(rt_clock_at(touch->ns));

	screen.count = screen.next = 0;
	if (touch->phase == RM_TOUCH_CANCEL && screen.down)
		cancel();
	else if (touch->phase == RM_TOUCH_DOWN ?
			 touch->steady_ms || file->number == ON_THE_PANEL :
			 screen.down >> touch->finger & 1)
		follow(file, touch);
	else
		return false;
	add(EV_SYN, SYN_REPORT, 0);
	for (uint32_t i = 0; i < screen.count; i++) {
		screen.waiting[i].time[0] = (uint32_t)time.seconds;
		screen.waiting[i].time[1] = time.ns / 1000;
	}
	return true;
}

static struct rm_touch next_touch(bool keeps_it)
{
	struct rm_touch touch;

	rt_call_for_four(keeps_it, &touch, RM_SHIELD_TOUCH);
	return touch;
}

static bool refill(const struct rt_file *file)
{
	while (screen.next == screen.count) {
		const struct rm_touch touch = next_touch(true);

		if (!touch.phase)
			return false;
		if (!report(file, &touch))
			next_touch(false);
	}
	return true;
}

/* Gives up the lock meanwhile. False if the file is no longer the same. */
static int32_t await(struct rt_use *use)
{
	const uint32_t theirs = use->source.thread->bounce + RT_SCRATCH;
	const uint32_t query[2] = { use->source.descriptor, POLLIN };
	const struct rt_file before = *use->file;
	int32_t result;

	rt_put(theirs, query);
	rt_unlock();
	result = rt_ask(__NR_poll, RT_ARGS(theirs, 1, UINT32_MAX));
	rt_lock();
	if (use->file->kind != before.kind ||
	    use->file->number != before.number)
		return -EBADF;
	return HAL_MIN(result, 0);
}

static int32_t read(struct rt_use *use, uint32_t to, uint32_t size,
		    uint32_t offset)
{
	uint32_t done = 0;
	int32_t error = size < sizeof(struct event) ? -EINVAL : 0;

	(void)offset;
	while (!error && size - done >= sizeof(struct event)) {
		if (!refill(use->file)) {
			error = done || use->file->flags & O_NONBLOCK ?
					-EAGAIN :
					await(use);
		} else if (rt_put(to + done, screen.waiting[screen.next])) {
			done += sizeof(struct event);
			if (++screen.next == screen.count)
				next_touch(false);
		} else {
			error = -EFAULT;
		}
	}
	return done ? (int32_t)done : error;
}

#define MT_BIT(name) (1U << (ABS_MT_##name - 32))

/* What is past the answer is zeros. */
static int32_t answer(const uint32_t *args, const void *bytes, uint32_t size)
{
	size = HAL_MIN(size, _IOC_SIZE(args[1]));
	return rt_zero(args[2], _IOC_SIZE(args[1])) &&
			       rt_write(args[2], bytes, size) ?
		       (int32_t)size :
		       -EFAULT;
}

static int32_t describe_axis(const struct rt_file *file, uint32_t code,
			     const uint32_t *args)
{
	const uint32_t which = code <= ABS_Y ? code : code - ABS_MT_POSITION_X;
	struct axis axis = { .most = code == ABS_MT_TRACKING_ID ? 0xffff :
				     code == ABS_MT_SLOT      ? RM_FINGERS - 1 :
				     code == ABS_MT_TOOL_TYPE ? TOOL_PALM :
								0 };

	if (which < 2)
		axis = (struct axis){ screen.at[which],
				      .most = side(file, which) - 1 };
	/* As Linux does for an axis that a multi-touch device lacks. */
	else if (code == ABS_PRESSURE || code > ABS_MAX)
		return -EINVAL;
	return HAL_MIN(answer(args, &axis, sizeof(axis)), 0);
}

static int32_t control(struct rt_use *use, const uint32_t *args)
{
	static const char name[] = "Rushmore touch screen";
	static const uint32_t keys[KEY_CNT / 32] = {
		[BTN_TOUCH / 32] = 1U << BTN_TOUCH % 32
	};
	const uint32_t query = _IOC_NR(args[1]);
	uint32_t words[2] = { 0 };

	if (_IOC_TYPE(args[1]) != EVDEV)
		return -ENOTTY;
	/* Such as a grab, or a choice of clock: it is always the monotonic one. */
	if (_IOC_DIR(args[1]) != _IOC_READ)
		return 0;
	switch (query) {
	case VERSION:
		words[0] = 0x010001;
		return HAL_MIN(answer(args, words, sizeof(*words)), 0);
	case ID:
		return HAL_MIN(answer(args, words, sizeof(words)), 0);
	case NAME:
		return answer(args, name, sizeof(name));
	case BITS + EV_KEY:
		return answer(args, keys, sizeof(keys));
	case KEYS_HELD:
		return answer(args, keys, screen.down ? sizeof(keys) : 0);
	case PROPERTIES:
		words[0] = 1U << INPUT_PROP_DIRECT;
		break;
	case BITS:
		words[0] = 1U << EV_SYN | 1U << EV_KEY | 1U << EV_ABS |
			   1U << EV_MSC;
		break;
	case BITS + EV_MSC:
		words[0] = 1U << MSC_RAW;
		break;
	case BITS + EV_ABS:
		words[0] = 1U << ABS_X | 1U << ABS_Y;
		words[1] = MT_BIT(SLOT) | MT_BIT(POSITION_X) |
			   MT_BIT(POSITION_Y) | MT_BIT(TOOL_TYPE) |
			   MT_BIT(TRACKING_ID);
		break;
	default:
		if (query >= AXIS)
			return describe_axis(use->file, query - AXIS, args);
		if (query < KEYS_HELD || (query > LAST_STATE && query < BITS))
			return -ENOENT;
	}
	return answer(args, words, sizeof(words));
}

static struct rt_facts describe(const struct rt_file *file)
{
	(void)file;
	return (struct rt_facts){ S_IFCHR | 0660, .device = EVENT_DEVICE };
}

static const struct rt_file_kind touch_screen = { describe, read,
						  .control = control,
						  .is_stream = true };

int32_t rt_open_touch(struct rt_thread *thread, const struct rt_name *name,
		      uint32_t flags, bool spans_panel)
{
	static const char path[] = RM_SHIELD_PANEL_TOUCHES;
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	int32_t descriptor;

	rt_collect_files(thread);
	/* As with Linux, there is nothing from before it was open. */
	if (!rt_is_open(&touch_screen, ON_THE_PANEL) &&
	    !rt_is_open(&touch_screen, ON_THE_SURFACE)) {
		memset(&screen, 0, sizeof(screen));
		while (next_touch(false).phase)
			;
	}
	rt_put(theirs, path);
	descriptor = rt_host(openat, RT_HERE, theirs,
			     flags & (O_NONBLOCK | O_CLOEXEC));
	if (descriptor >= 0)
		rt_descriptor_opened(thread, (uint32_t)descriptor, RT_PLAIN);
	return rt_present(thread, descriptor,
			  (struct rt_file){ &touch_screen, flags,
					    .number = spans_panel ?
							      ON_THE_PANEL :
							      ON_THE_SURFACE },
			  name->path);
}
