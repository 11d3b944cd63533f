// SPDX-License-Identifier: BSD-2-Clause
/*
 * To an app that may draw, Linux's pointer is a touch screen that lies on its
 * /dev/fb0. A gesture that starts outside is left out. Linux still makes them all.
 *
 * One of Linux's reports becomes several events, of which the app may read only
 * some. So its descriptor is an epoll of the device, and of a flag that some wait.
 */
#include <asm-generic/poll.h>
#include <linux/input-event-codes.h>
#include <linux/ioctl.h>

#include "parts.h"

#define DEVICES 4
#define MOST_IN_A_REPORT 7
#define EVENT_DEVICE 0x0d40
#define EVDEV 'E'
#define EPOLL_ADD 1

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

static struct touch {
	enum rt_descriptor owner; /* 0 while it is free */
	uint32_t device, flag;
	struct axis axes[2];
	bool is_pressed, was_pressed, is_ours;
	int32_t at[2], gesture;
	struct event waiting[MOST_IN_A_REPORT];
	uint32_t count, next;
	bool is_flagged;
} touches[DEVICES];

_Static_assert(RT_HIDDEN + 1 + DEVICES < RT_FIRST_FILE, "each has a kind");

static int32_t side(unsigned int axis)
{
	return axis ? rt_manifest->area_height : rt_manifest->area_width;
}

/* From the surface's corner, and perhaps off it. */
static int32_t place(const struct touch *touch, unsigned int axis)
{
	const struct axis *range = &touch->axes[axis];
	const int32_t value =
		HAL_MAX(range->least, HAL_MIN(range->value, range->most));
	const uint64_t scaled = (uint64_t)((int64_t)value - range->least) *
				(axis ? RM_PANEL_HEIGHT : RM_PANEL_WIDTH);

	return (int32_t)(scaled /
			 (uint64_t)((int64_t)range->most - range->least + 1)) -
	       (axis ? rt_manifest->area_y : rt_manifest->area_x);
}

static void add(struct touch *touch, const struct event *report, uint16_t type,
		uint16_t code, int32_t value)
{
	touch->waiting[touch->count++] = (struct event){
		{ report->time[0], report->time[1] }, type, code, value
	};
}

static void end_report(struct touch *touch, const struct event *report)
{
	const bool is_edge = touch->is_pressed != touch->was_pressed;
	const int32_t at[2] = { place(touch, 0), place(touch, 1) };

	touch->was_pressed = touch->is_pressed;
	if (is_edge && touch->is_pressed)
		touch->is_ours = at[0] >= 0 && at[0] < side(0) && at[1] >= 0 &&
				 at[1] < side(1);
	if (!touch->is_ours || (!is_edge && !touch->is_pressed))
		return;
	touch->count = touch->next = 0;
	if (is_edge) {
		touch->gesture = (touch->gesture + 1) & 0xffff;
		add(touch, report, EV_ABS, ABS_MT_TRACKING_ID,
		    touch->is_pressed ? touch->gesture : -1);
		add(touch, report, EV_KEY, BTN_TOUCH, touch->is_pressed);
	}
	for (uint16_t axis = 0; axis < 2 && touch->is_pressed; axis++) {
		touch->at[axis] = HAL_MAX(0, HAL_MIN(at[axis], side(axis) - 1));
		add(touch, report, EV_ABS, ABS_MT_POSITION_X + axis,
		    touch->at[axis]);
		add(touch, report, EV_ABS, ABS_X + axis, touch->at[axis]);
	}
	add(touch, report, EV_SYN, SYN_REPORT, 0);
}

static void take(struct touch *touch, const struct event *event)
{
	if (event->type == EV_ABS && event->code <= ABS_Y)
		touch->axes[event->code].value = event->value;
	else if (event->type == EV_KEY &&
		 (event->code == BTN_TOUCH || event->code == BTN_LEFT))
		touch->is_pressed = event->value;
	else if (event->type == EV_SYN && event->code == SYN_DROPPED)
		touch->is_pressed = false;
	else if (event->type == EV_SYN && event->code == SYN_REPORT)
		end_report(touch, event);
}

/* Reads Linux's events until one of ours waits. */
static int32_t refill(struct rt_thread *thread, struct touch *touch)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;

	if (rt_descriptor_kind(touch->device) != touch->owner ||
	    rt_descriptor_kind(touch->flag) != touch->owner)
		return -ENODEV;
	while (touch->next == touch->count) {
		struct event event;
		const int32_t got =
			rt_host(read, touch->device, theirs, sizeof(event));

		if (got != sizeof(event) || !rt_get(event, theirs))
			return got < 0 ? got : -ENODEV;
		take(touch, &event);
	}
	return 0;
}

static void set_flag(struct rt_thread *thread, struct touch *touch)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	const uint64_t one = 1;

	if (touch->is_flagged == (touch->next < touch->count) ||
	    !rt_put(theirs, one))
		return;
	touch->is_flagged = !touch->is_flagged;
	rt_insist(touch->is_flagged ? __NR_write : __NR_read,
		  RT_ARGS(touch->flag, theirs, sizeof(one)));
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
	struct touch *touch = &touches[use->file->number];
	uint32_t done = 0;
	int32_t error = -EINVAL;

	(void)offset;
	while (size - done >= sizeof(struct event)) {
		error = refill(use->source.thread, touch);
		if (error == -EAGAIN && !done &&
		    !(use->file->flags & O_NONBLOCK)) {
			error = await(use);
			if (error)
				return error;
			continue;
		}
		if (!error && !rt_put(to + done, touch->waiting[touch->next]))
			error = -EFAULT;
		if (error)
			break;
		touch->next++;
		done += sizeof(struct event);
	}
	if (error != -ENODEV)
		set_flag(use->source.thread, touch);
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

static int32_t describe_axis(const struct touch *touch, uint32_t code,
			     const uint32_t *args)
{
	const uint32_t which = code <= ABS_Y ? code : code - ABS_MT_POSITION_X;
	struct axis axis = { .most = code == ABS_MT_TRACKING_ID ? 0xffff : 0 };

	if (which < 2)
		axis = (struct axis){ touch->at[which],
				      .most = side(which) - 1 };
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
	const struct touch *touch = &touches[use->file->number];
	const uint32_t query = _IOC_NR(args[1]);
	uint32_t words[2] = { 0 };

	if (_IOC_TYPE(args[1]) != EVDEV)
		return -ENOTTY;
	/* A grab, above all, which would take the pointer from Linux's desktop. */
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
		return answer(args, keys,
			      touch->is_ours && touch->was_pressed ?
				      sizeof(keys) :
				      0);
	case PROPERTIES:
		words[0] = 1U << INPUT_PROP_DIRECT;
		break;
	case BITS:
		words[0] = 1U << EV_SYN | 1U << EV_KEY | 1U << EV_ABS;
		break;
	case BITS + EV_ABS:
		words[0] = 1U << ABS_X | 1U << ABS_Y;
		words[1] = MT_BIT(SLOT) | MT_BIT(POSITION_X) |
			   MT_BIT(POSITION_Y) | MT_BIT(TRACKING_ID);
		break;
	default:
		if (query >= AXIS)
			return describe_axis(touch, query - AXIS, args);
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

static void release(struct rt_thread *thread, struct touch *touch)
{
	rt_close_hidden(thread, touch->device, touch->owner);
	rt_close_hidden(thread, touch->flag, touch->owner);
	touch->owner = 0;
}

static void close(struct rt_thread *thread, const struct rt_file *file)
{
	release(thread, &touches[file->number]);
}

static const struct rt_file_kind touch_screen = {
	describe, read, .control = control, .close = close, .is_stream = true
};

static bool find_axis(struct rt_thread *thread, int32_t device, uint32_t code,
		      struct axis *axis)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;

	return !rt_host(ioctl, (uint32_t)device,
			_IOR(EVDEV, AXIS + code, struct axis), theirs) &&
	       rt_get(*axis, theirs) && axis->least < axis->most;
}

static int32_t watch(struct rt_thread *thread, int32_t both,
		     uint32_t descriptor)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	const uint32_t event[4] = { POLLIN };

	if ((int32_t)descriptor < 0)
		return (int32_t)descriptor;
	rt_put(theirs, event);
	return rt_zero_or_error(__NR_epoll_ctl,
				rt_host(epoll_ctl, (uint32_t)both, EPOLL_ADD,
					descriptor, theirs));
}

static int32_t own(struct rt_thread *thread, int32_t descriptor)
{
	if (descriptor >= 0)
		rt_descriptor_opened(thread, (uint32_t)descriptor, RT_PLAIN);
	return descriptor;
}

/* Any other device, such as a keyboard, stays as it is. */
int32_t rt_open_touch(struct rt_thread *thread, int32_t descriptor,
		      const struct rt_name *name, uint32_t flags)
{
	struct touch made = { 0 };
	int32_t both, error;
	uint32_t i = 0;

	if (!find_axis(thread, descriptor, ABS_X, &made.axes[0]) ||
	    !find_axis(thread, descriptor, ABS_Y, &made.axes[1]))
		return descriptor;
	rt_collect_files(thread);
	while (i < DEVICES && touches[i].owner)
		i++;
	made.owner = RT_HIDDEN + 1 + i;
	rt_host(fcntl64, (uint32_t)descriptor, F_SETFL, O_NONBLOCK);
	made.device = (uint32_t)rt_hide(thread, descriptor, made.owner);
	made.flag = (uint32_t)rt_hide(
		thread, own(thread, rt_host(eventfd2, 0, O_NONBLOCK)),
		made.owner);
	both = i == DEVICES ?
		       -EMFILE :
		       own(thread, rt_host(epoll_create1, flags & O_CLOEXEC));
	error = both < 0			 ? both :
		watch(thread, both, made.device) ?:
						   watch(thread, both, made.flag);
	if (error && both >= 0)
		rt_close_locked(thread, (uint32_t)both);
	both = rt_present(thread, error ?: both,
			  (struct rt_file){ &touch_screen, flags, .number = i },
			  name->path);
	if (both < 0)
		release(thread, &made);
	else
		touches[i] = made;
	return both;
}
