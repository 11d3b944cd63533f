# SPDX-License-Identifier: GPL-2.0
obj-y += attack.o flaws.o sweep.o sweep_core.o sweep_state.o
ccflags-y += -I$(srctree)/rushmore/platform/imx6q/include
CFLAGS_sweep.o += -I$(srctree)/drivers/tee/optee
