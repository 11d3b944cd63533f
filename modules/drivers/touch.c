// SPDX-License-Identifier: GPL-2.0
/* The panel's touch controller. The shim has it drive the firmware's touches. */
#include <abi/panel.h>

const struct shim_bus shim_bus = { "fsl,imx21-i2c", .hz = 400000 };

SHIM_DEVICES({ "edt,edt-ft5406", .address = 0x38, .has_interrupt = true,
	       .pin = 11,
	       SHIM_PROPERTIES({ "touchscreen-size-x", RM_PANEL_WIDTH },
			       { "touchscreen-size-y", RM_PANEL_HEIGHT }) });
