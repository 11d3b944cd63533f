/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Everything that the patched upstream files call. */
#ifndef HW_RUSHMORE_HOOKS_H
#define HW_RUSHMORE_HOOKS_H

void imx6_hook_machine_class(MachineClass *mc);
void imx6_hook_before_soc(MachineState *machine, DeviceState *soc);
void imx6_hook_after_soc(MachineState *machine, DeviceState *soc);

AddressSpace *imx6_hook_enet_dma(void);
bool imx6_hook_debug_enabled(void);
uint32_t imx6_hook_private_timer_hz(uint32_t control);
void imx6_hook_usdhc_control(DeviceState *usdhc, uint32_t written);
void imx6_hook_wait_for_event(void);

#endif
