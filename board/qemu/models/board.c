// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hooks.h"

void imx6_hook_machine_class(MachineClass *mc)
{
}

void imx6_hook_before_soc(MachineState *machine, DeviceState *soc)
{
}

void imx6_hook_after_soc(MachineState *machine, DeviceState *soc)
{
}

AddressSpace *imx6_hook_enet_dma(void)
{
	return &address_space_memory;
}

bool imx6_hook_debug_enabled(void)
{
	return true;
}
