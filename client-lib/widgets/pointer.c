// SPDX-License-Identifier: BSD-2-Clause
/* Turns an evdev tablet's or touch screen's reports into touches. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <poll.h>
#include <rushmore/widget.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define EVENT_DEVICES 32
#define RETRY_MS 20
#define NEVER INT64_MAX
#define KEY_BYTES (KEY_CNT / CHAR_BIT)

struct rushmore_pointer {
	int fd;
	struct input_absinfo x, y;
	unsigned int button;
	bool pressed, was_pressed; /* in this report, and in the last */
	bool touching; /* a touch has gone down and not ended */
	bool dropped; /* the rest of this report is not to be trusted */
	struct rushmore_point last;

	/* The shield's touch screen tells of one finger in each report. */
	bool is_shields, has_two_fingers;
	struct rushmore_touch report;
	unsigned int down; /* a bit for each finger that the app has heard of */
	struct rushmore_point places[2];
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static int64_t deadline_after(int timeout_ms)
{
	return timeout_ms < 0 ? NEVER : now_ms() + timeout_ms;
}

/* As poll() takes it. */
static int time_left(int64_t deadline)
{
	int64_t left = deadline - now_ms();

	return deadline == NEVER ? -1 : left > 0 ? (int)left : 0;
}

static bool has_key(const uint8_t keys[KEY_BYTES], unsigned int key)
{
	return keys[key / CHAR_BIT] >> key % CHAR_BIT & 1;
}

/* Evdev reports only changes. A press that is found held makes no touch. */
static bool read_state(struct rushmore_pointer *pointer)
{
	uint8_t held[KEY_BYTES] = { 0 };

	if (ioctl(pointer->fd, EVIOCGABS(ABS_X), &pointer->x) < 0 ||
	    ioctl(pointer->fd, EVIOCGABS(ABS_Y), &pointer->y) < 0 ||
	    ioctl(pointer->fd, EVIOCGKEY(sizeof(held)), held) < 0)
		return false;
	pointer->pressed = has_key(held, pointer->button);
	pointer->was_pressed = pointer->pressed;
	return pointer->x.minimum < pointer->x.maximum &&
	       pointer->y.minimum < pointer->y.maximum;
}

static bool find_button(struct rushmore_pointer *pointer)
{
	uint8_t keys[KEY_BYTES] = { 0 };

	if (ioctl(pointer->fd, EVIOCGBIT(EV_KEY, sizeof(keys)), keys) < 0)
		return false;
	pointer->button = has_key(keys, BTN_TOUCH) ? BTN_TOUCH : BTN_LEFT;
	return has_key(keys, pointer->button);
}

/* These two return 0 or an errno. */
static int attach(struct rushmore_pointer *pointer, const char *path)
{
	pointer->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (pointer->fd < 0)
		return errno == ENOENT ? ENODEV : errno;
	if (find_button(pointer) && read_state(pointer))
		return 0;
	close(pointer->fd);
	return ENODEV;
}

static int attach_first(struct rushmore_pointer *pointer)
{
	int cause = ENODEV;

	for (int i = 0; i < EVENT_DEVICES && cause; i++) {
		char path[32];
		int error;

		snprintf(path, sizeof(path), "/dev/input/event%d", i);
		error = attach(pointer, path);
		if (error != ENODEV)
			cause = error;
	}
	return cause;
}

static int attach_best(struct rushmore_pointer *pointer, const char *path)
{
	pointer->is_shields = !attach(pointer, RUSHMORE_TOUCH_DEVICE);
	if (pointer->is_shields)
		return 0;
	return path ? attach(pointer, path) : attach_first(pointer);
}

enum rushmore_status rushmore_pointer_open(const char *path, int timeout_ms,
					   struct rushmore_pointer **pointer)
{
	int64_t deadline = deadline_after(timeout_ms);
	struct rushmore_pointer *made = calloc(1, sizeof(*made));
	int error;

	*pointer = NULL;
	if (!made)
		return RUSHMORE_E_NO_MEMORY;
	while ((error = attach_best(made, path)) == ENODEV &&
	       time_left(deadline))
		poll(NULL, 0, RETRY_MS);
	if (error) {
		free(made);
		errno = error;
		return RUSHMORE_E_FILE;
	}
	*pointer = made;
	return RUSHMORE_OK;
}

void rushmore_pointer_close(struct rushmore_pointer *pointer)
{
	if (pointer)
		close(pointer->fd);
	free(pointer);
}

void rushmore_pointer_use_two_fingers(struct rushmore_pointer *pointer)
{
	pointer->has_two_fingers = true;
}

int rushmore_pointer_fd(const struct rushmore_pointer *pointer)
{
	return pointer->fd;
}

/* The kernel does not keep a value within its axis's range. */
static int to_panel(const struct input_absinfo *axis, int size)
{
	int64_t at = ((int64_t)axis->value - axis->minimum) * size /
		     ((int64_t)axis->maximum - axis->minimum + 1);

	return at < 0 ? 0 : at >= size ? size - 1 : (int)at;
}

static struct rushmore_touch end_report(struct rushmore_pointer *pointer)
{
	struct rushmore_touch touch = {
		.at = { to_panel(&pointer->x, RUSHMORE_PANEL_WIDTH),
			to_panel(&pointer->y, RUSHMORE_PANEL_HEIGHT) }
	};
	bool moved =
		touch.at.x != pointer->last.x || touch.at.y != pointer->last.y;

	if (pointer->pressed && !pointer->was_pressed)
		touch.phase = RUSHMORE_TOUCH_DOWN;
	else if (pointer->touching && !pointer->pressed)
		touch.phase = RUSHMORE_TOUCH_UP;
	else if (pointer->touching && moved)
		touch.phase = RUSHMORE_TOUCH_MOVE;
	if (touch.phase)
		pointer->touching = pointer->pressed;
	pointer->was_pressed = pointer->pressed;
	pointer->last = touch.at;
	return touch.phase ? touch : (struct rushmore_touch){ 0 };
}

static void cancel(struct rushmore_pointer *pointer,
		   struct rushmore_touch *touch)
{
	if (pointer->touching)
		*touch = (struct rushmore_touch){ RUSHMORE_TOUCH_CANCEL,
						  .at = pointer->last };
	pointer->touching = false;
	pointer->dropped = true;
}

static void take(struct rushmore_pointer *pointer,
		 const struct input_event *event, struct rushmore_touch *touch)
{
	bool report = event->type == EV_SYN && event->code == SYN_REPORT;

	if ((event->type == EV_SYN && event->code == SYN_DROPPED) ||
	    (event->type == EV_ABS && event->code == ABS_MT_TOOL_TYPE &&
	     event->value == MT_TOOL_PALM))
		cancel(pointer, touch);
	else if (pointer->dropped)
		pointer->dropped = !report || !read_state(pointer);
	else if (report)
		*touch = end_report(pointer);
	else if (event->type == EV_ABS && event->code == ABS_X)
		pointer->x.value = event->value;
	else if (event->type == EV_ABS && event->code == ABS_Y)
		pointer->y.value = event->value;
	else if (event->type == EV_KEY && event->code == pointer->button)
		pointer->pressed = event->value;
}

static struct rushmore_touch end_finger(struct rushmore_pointer *pointer,
					const struct input_event *event)
{
	struct rushmore_touch touch = pointer->report;
	const unsigned int before = pointer->down, bit = 1U << touch.finger;

	pointer->report = (struct rushmore_touch){ 0 };
	touch.phase = touch.phase ?: RUSHMORE_TOUCH_MOVE;
	touch.at = pointer->places[touch.finger];
	touch.time_ns = event->input_event_sec * 1000000000LL +
			event->input_event_usec * 1000LL;
	if (touch.phase == RUSHMORE_TOUCH_DOWN &&
	    (!before || pointer->has_two_fingers))
		pointer->down |= bit;
	if (!(pointer->down &
	      (touch.phase == RUSHMORE_TOUCH_CANCEL ? ~0U : bit)))
		return (struct rushmore_touch){ 0 };
	if (touch.phase >= RUSHMORE_TOUCH_UP)
		pointer->down &= touch.phase == RUSHMORE_TOUCH_UP ? ~bit : 0;
	touch.finger *= pointer->has_two_fingers;
	return touch;
}

static void take_from_shield(struct rushmore_pointer *pointer,
			     const struct input_event *event,
			     struct rushmore_touch *touch)
{
	struct rushmore_touch *report = &pointer->report;

	if (event->type == EV_SYN && event->code == SYN_REPORT) {
		*touch = end_finger(pointer, event);
	} else if (event->type == EV_SYN) {
		report->phase = RUSHMORE_TOUCH_CANCEL;
	} else if (event->type == EV_MSC) {
		report->is_private = event->value;
		report->steady_ms = event->value - report->is_private;
	} else if (event->code == ABS_MT_SLOT) {
		report->finger = event->value & 1;
	} else if (event->code == ABS_MT_TRACKING_ID && !report->phase) {
		report->phase = event->value < 0 ? RUSHMORE_TOUCH_UP :
						   RUSHMORE_TOUCH_DOWN;
	} else if (event->code == ABS_MT_POSITION_X) {
		pointer->places[report->finger].x = event->value;
	} else if (event->code == ABS_MT_POSITION_Y) {
		pointer->places[report->finger].y = event->value;
	}
}

/* One event a read, so that none waits here unseen by the app's poll(). */
enum rushmore_status rushmore_pointer_read(struct rushmore_pointer *pointer,
					   int timeout_ms,
					   struct rushmore_touch *touch)
{
	int64_t deadline = deadline_after(timeout_ms);
	struct pollfd input = { .fd = pointer->fd, .events = POLLIN };

	*touch = (struct rushmore_touch){ 0 };
	while (!touch->phase) {
		struct input_event event;
		const ssize_t got = read(pointer->fd, &event, sizeof(event));

		if (got == sizeof(event)) {
			(pointer->is_shields ? take_from_shield :
					       take)(pointer, &event, touch);
		} else if (got >= 0 || errno != EAGAIN) {
			errno = got < 0 ? errno : ENODEV;
			return RUSHMORE_E_FILE;
		} else if (!time_left(deadline) ||
			   poll(&input, 1, time_left(deadline)) <= 0) {
			break;
		}
	}
	return RUSHMORE_OK;
}
