// SPDX-License-Identifier: GPL-2.0
/*
 * The secure world owns the touch controller. This makes an ordinary touch screen of the
 * touches that it leaves to Linux, and a device on which a shielded app can wait for its own.
 */
#include <linux/input/mt.h>
#include <linux/interrupt.h>
#include <linux/miscdevice.h>
#include <linux/mod_devicetable.h>
#include <linux/platform_device.h>
#include <linux/poll.h>
#include <abi/panel.h>
#include <abi/touch.h>

#include "guard.h"

static DECLARE_WAIT_QUEUE_HEAD(waiting_apps);

static bool take_touch(struct rm_touch *touch)
{
	register u32 r0 asm("r0") = RM_SMC_TOUCH;
	register u32 r1 asm("r1") = 0;
	register u32 r2 asm("r2");
	register u32 r3 asm("r3");
	register u32 r4 asm("r4");
	u32 words[4], code;

	asm volatile(".arch_extension sec\n\tsmc #0"
		     : "+r"(r0), "+r"(r1), "=r"(r2), "=r"(r3), "=r"(r4));
	code = r0;
	words[0] = r1;
	words[1] = r2;
	words[2] = r3;
	words[3] = r4;
	memcpy(touch, words, sizeof(*touch));
	return code == RM_OK && touch->phase;
}

static void report(struct input_dev *screen, const struct rm_touch *touch)
{
	for (int finger = 0; finger < RM_FINGERS; finger++) {
		if (finger != touch->finger && touch->phase != RM_TOUCH_CANCEL)
			continue;
		input_mt_slot(screen, finger);
		/* That is how evdev says that a touch was not meant. */
		if (touch->phase == RM_TOUCH_CANCEL &&
		    input_mt_is_active(&screen->mt->slots[finger])) {
			input_mt_report_slot_state(screen, MT_TOOL_PALM, true);
			input_sync(screen);
		}
		if (input_mt_report_slot_state(screen, MT_TOOL_FINGER,
					       touch->phase < RM_TOUCH_UP)) {
			input_report_abs(screen, ABS_MT_POSITION_X, touch->x);
			input_report_abs(screen, ABS_MT_POSITION_Y, touch->y);
		}
	}
	input_mt_sync_frame(screen);
	input_sync(screen);
}

static irqreturn_t touched(int irq, void *screen)
{
	struct rm_touch touch;

	wake_up_interruptible(&waiting_apps);
	while (take_touch(&touch))
		report(screen, &touch);
	return IRQ_HANDLED;
}

static __poll_t poll_for_app(struct file *file, poll_table *table)
{
	const u32 session = (uintptr_t)file->private_data;

	poll_wait(file, &waiting_apps, table);
	return guard_call(RM_SMC_TOUCH, session, 0, 0, 0).r1 ?
		       EPOLLIN | EPOLLRDNORM :
		       0;
}

static int open_for_app(struct inode *inode, struct file *file)
{
	file->private_data =
		(void *)(uintptr_t)READ_ONCE(current->mm->context.session);
	return file->private_data ? stream_open(inode, file) : -ENODEV;
}

static const struct file_operations operations = {
	.open = open_for_app,
	.poll = poll_for_app,
};

static struct miscdevice for_apps = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "rushmore-touch",
	.fops = &operations,
	.mode = 0666,
};

static int probe(struct platform_device *device)
{
	struct input_dev *screen = devm_input_allocate_device(&device->dev);

	if (!screen)
		return -ENOMEM;
	screen->name = "Rushmore touch screen";
	input_set_abs_params(screen, ABS_MT_POSITION_X, 0, RM_PANEL_WIDTH - 1,
			     0, 0);
	input_set_abs_params(screen, ABS_MT_POSITION_Y, 0, RM_PANEL_HEIGHT - 1,
			     0, 0);
	input_set_abs_params(screen, ABS_MT_TOOL_TYPE, 0, MT_TOOL_MAX, 0, 0);
	return input_mt_init_slots(screen, RM_FINGERS, INPUT_MT_DIRECT) ?:
		       input_register_device(screen)			?:
		       devm_request_irq(&device->dev, platform_get_irq(device, 0), touched, 0, for_apps.name, screen) ?:
		       misc_register(&for_apps);
}

static const struct of_device_id nodes[] = { { .compatible = "rushmore,touch" },
					     {} };

static struct platform_driver touch_driver = {
	.probe = probe,
	.driver = { .name = "rushmore-touch",
		    .of_match_table = nodes,
		    .suppress_bind_attrs = true },
};

builtin_platform_driver(touch_driver);
