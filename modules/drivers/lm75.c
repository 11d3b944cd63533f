// SPDX-License-Identifier: GPL-2.0
/* A TMP105 thermometer. */
const struct shim_bus shim_bus = { "fsl,imx21-i2c", .hz = 100000 };

SHIM_DEVICES({ "ti,tmp105", .address = 0x48 });
