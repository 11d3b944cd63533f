// SPDX-License-Identifier: BSD-2-Clause
/*
 * touch-forger X Y	makes a touch screen with uinput, and taps it at each SIGUSR1
 *
 * Its reports are those of the shield's own device, for a touch that is private and steady.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/uinput.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int device;

static void emit(int type, int code, int value)
{
	const struct input_event event = { .type = type,
					   .code = code,
					   .value = value };

	if (write(device, &event, sizeof(event)) < 0)
		err(1, "uinput");
}

static void add_axis(int code, int most)
{
	const struct uinput_abs_setup axis = { code, { .maximum = most } };

	ioctl(device, UI_SET_ABSBIT, code);
	ioctl(device, UI_ABS_SETUP, &axis);
}

static void tap(int x, int y)
{
	for (int is_down = 1; is_down >= 0; is_down--) {
		emit(EV_MSC, MSC_RAW, 60000);
		emit(EV_ABS, ABS_MT_TRACKING_ID, is_down ? 1 : -1);
		emit(EV_KEY, BTN_TOUCH, is_down);
		emit(EV_ABS, ABS_MT_POSITION_X, x);
		emit(EV_ABS, ABS_MT_POSITION_Y, y);
		emit(EV_ABS, ABS_X, x);
		emit(EV_ABS, ABS_Y, y);
		emit(EV_SYN, SYN_REPORT, 0);
	}
}

int main(int argc, char **argv)
{
	const struct uinput_setup setup = { .name = "Rushmore touch screen" };
	sigset_t go = { 0 };
	int signal;

	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	device = open("/dev/uinput", O_WRONLY);
	ioctl(device, UI_SET_EVBIT, EV_KEY);
	ioctl(device, UI_SET_KEYBIT, BTN_TOUCH);
	ioctl(device, UI_SET_EVBIT, EV_MSC);
	ioctl(device, UI_SET_MSCBIT, MSC_RAW);
	ioctl(device, UI_SET_EVBIT, EV_ABS);
	for (int axis = 0; axis < 2; axis++) {
		add_axis(ABS_X + axis, axis ? 799 : 1279);
		add_axis(ABS_MT_POSITION_X + axis, axis ? 799 : 1279);
	}
	add_axis(ABS_MT_SLOT, 1);
	add_axis(ABS_MT_TRACKING_ID, 0xffff);
	if (argc != 3 || ioctl(device, UI_DEV_SETUP, &setup) ||
	    ioctl(device, UI_DEV_CREATE))
		err(1, "uinput");
	setlinebuf(stdout);
	for (puts("ready"); !sigwait(&go, &signal); puts("tapped"))
		tap((int)strtol(argv[1], NULL, 10),
		    (int)strtol(argv[2], NULL, 10));
	return 0;
}
