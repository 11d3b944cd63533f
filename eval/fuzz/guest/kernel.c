// SPDX-License-Identifier: BSD-2-Clause
#include "kernel.h"

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>

static int device;

void kernel_open(void)
{
	device = open("/dev/attack", O_RDWR);
	if (device < 0)
		err(2, "/dev/attack, which only the dev profile's kernel has");
}

void kernel_use(unsigned long power, struct attack_args *args)
{
	if (ioctl(device, power, args))
		err(2, "/dev/attack");
}

void run_on_core(unsigned long core)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(core, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		errx(2, "there is no core %lu", core);
}
