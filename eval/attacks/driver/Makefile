# SPDX-License-Identifier: GPL-2.0
obj-y += attack.o flaws.o sweep.o sweep_core.o sweep_state.o
CFLAGS_sweep.o += -I$(srctree)/drivers/tee/optee
