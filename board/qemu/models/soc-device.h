/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers the type of a fixed on-chip device. Use it once in a file. */
#ifndef HW_RUSHMORE_SOC_DEVICE_H
#define HW_RUSHMORE_SOC_DEVICE_H

#include "hw/sysbus.h"
#include "qemu/module.h"

#define DEFINE_SOC_DEVICE(type_name, State, init, reset)                \
	static void soc_device_class_init(ObjectClass *oc, void *data)  \
	{                                                               \
		device_class_set_legacy_reset(DEVICE_CLASS(oc), reset); \
	}                                                               \
	static const TypeInfo soc_device_types[] = { {                  \
		.name = type_name,                                      \
		.parent = TYPE_SYS_BUS_DEVICE,                          \
		.instance_size = sizeof(State),                         \
		.instance_init = init,                                  \
		.class_init = soc_device_class_init,                    \
	} };                                                            \
	DEFINE_TYPES(soc_device_types)

#endif
