// SPDX-License-Identifier: GPL-2.0
/* The input core, for one touch screen, and the life of the module that drives it. */
#include <linux/input/mt.h>
#include <linux/slab.h>

#include "parts.h"

#define MOST_CONTACTS 16

static struct contact {
	bool is_down, was_down;
	int at[2];
} contacts[MOST_CONTACTS], *slot = contacts, *fingers[RM_FINGERS];

struct input_dev *devm_input_allocate_device(struct device *parent)
{
	struct input_dev *screen = kzalloc(sizeof(*screen), GFP_KERNEL);

	if (screen)
		screen->absinfo =
			kzalloc(ABS_CNT * sizeof(*screen->absinfo), GFP_KERNEL);
	return screen && screen->absinfo ? screen : NULL;
}

/* It came with the device. */
void input_alloc_absinfo(struct input_dev *screen)
{
}

void input_set_abs_params(struct input_dev *screen, unsigned int axis,
			  int least, int most, int fuzz, int flat)
{
	screen->absinfo[axis] =
		(struct input_absinfo){ .minimum = least, .maximum = most };
	__set_bit(axis, screen->absbit);
}

int input_mt_init_slots(struct input_dev *screen, unsigned int count,
			unsigned int flags)
{
	return count <= MOST_CONTACTS ? 0 : -EINVAL;
}

int input_register_device(struct input_dev *screen)
{
	return 0;
}

bool input_mt_report_slot_state(struct input_dev *screen, unsigned int tool,
				bool is_down)
{
	return slot->is_down = is_down;
}

/* The firmware takes fingers, and not a pointer. */
void input_mt_report_pointer_emulation(struct input_dev *screen, bool counts)
{
}

static unsigned int to_panel(const struct input_dev *screen,
			     const struct contact *contact, unsigned int axis)
{
	const struct input_absinfo *range =
		&screen->absinfo[ABS_MT_POSITION_X + axis];

	return (clamp(contact->at[axis], range->minimum, range->maximum) -
		range->minimum) *
	       (axis ? RM_PANEL_HEIGHT : RM_PANEL_WIDTH) /
	       (range->maximum - range->minimum + 1);
}

/* A contact is a finger from its landing to its lifting, if one was free. */
static void report(const struct input_dev *screen)
{
	static unsigned int were_down;
	unsigned int down = 0;

	for (struct contact *it = contacts; it < contacts + MOST_CONTACTS;
	     it++) {
		if (it->is_down && !it->was_down && !fingers[!!fingers[0]])
			fingers[!!fingers[0]] = it;
		it->was_down = it->is_down;
		down += it->is_down;
	}
	if (down > RM_FINGERS || were_down > RM_FINGERS)
		rm_touch_report(RM_FINGERS, down > RM_FINGERS, 0, 0);
	were_down = down;
	for (unsigned int n = 0; n < RM_FINGERS; n++) {
		if (!fingers[n])
			continue;
		rm_touch_report(n, fingers[n]->is_down,
				to_panel(screen, fingers[n], 0),
				to_panel(screen, fingers[n], 1));
		if (!fingers[n]->is_down)
			fingers[n] = NULL;
	}
}

void input_event(struct input_dev *screen, unsigned int type, unsigned int code,
		 int value)
{
	if (type == EV_SYN && code == SYN_REPORT)
		report(screen);
	else if (type == EV_ABS && code == ABS_MT_SLOT)
		slot = &contacts[(unsigned int)value % MOST_CONTACTS];
	else if (type == EV_ABS &&
		 (code == ABS_MT_POSITION_X || code == ABS_MT_POSITION_Y))
		slot->at[code - ABS_MT_POSITION_X] = value;
}

/* If the probe fails it faults, and the firmware tries again. */
void rm_touch_driver(void)
{
	if (shim_probe())
		__builtin_trap();
	rm_touch_report(0, false, 0, 0);
	for (;;) {
		rm_touch_await_interrupt();
		if (shim_take_pin_edge())
			shim_run_handler(SHIM_PIN_IRQ);
	}
}
