/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fuse controller: never busy, and blank but for the chip's unique id and `closed`. */
#ifndef HW_RUSHMORE_OCOTP_H
#define HW_RUSHMORE_OCOTP_H

#include "hw/sysbus.h"
#include "device-secret.h"

#define TYPE_IMX6_OCOTP "imx6-ocotp"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Ocotp, IMX6_OCOTP)

struct Imx6Ocotp {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	const DeviceSecret *secret;
	bool is_closed;

	uint8_t unique_id[DERIVED_SIZE];
};

#endif
