/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A driver module is Linux's own drivers, this shim of the kernel, and one file that says
 * what a device tree would:
 *
 *	const struct shim_bus shim_bus = { "fsl,imx21-i2c", .hz = 100000 };
 *	SHIM_DEVICES({ "ti,tmp105", .address = 0x48 });
 *
 * The build puts this header before every source, Linux's too. There is one thread and no
 * preemption, so locks do nothing, and an interrupt's handler runs when something waits.
 */
#ifndef SHIM_H
#define SHIM_H

#include <linux/compiler.h>
#include <linux/init.h>
#include <linux/types.h>

/* These only register drivers, so their order does not matter. */
#undef __define_initcall
#define __define_initcall(function, level)      \
	static initcall_t __UNIQUE_ID(initcall) \
	__used __section("shim_initcalls") = function

/* A list of these ends with one that has no name. One with no value is a flag. */
struct shim_property {
	const char *name;
	u32 value;
};

#define SHIM_PROPERTIES(...)                         \
	.properties = (const struct shim_property[]) \
	{                                            \
		__VA_ARGS__,                         \
		{                                    \
		}                                    \
	}

struct shim_bus {
	const char *compatible;
	u32 hz;
};

struct shim_device {
	const char *compatible;
	u16 address;
	/* The touch screen's: its interrupt is the falling edge of this pin of its bank. */
	bool has_interrupt;
	unsigned int pin;
	const struct shim_property *properties;
};

extern const struct shim_bus shim_bus;
extern const struct shim_device shim_devices[];

#define SHIM_DEVICES(...) \
	const struct shim_device shim_devices[] = { __VA_ARGS__, {} }

#endif
