# SPDX-License-Identifier: GPL-2.0
subdir-ccflags-y := -I$(srctree)/rushmore/abi/include
subdir-asflags-y := $(subdir-ccflags-y)

obj-$(CONFIG_RUSHMORE_GUARD) += abort.o attest.o cache.o code.o handover.o \
	launch.o shield.o space.o tee.o thread.o touch.o twin.o vectors.o
obj-$(CONFIG_RUSHMORE_ATTACK) += ../eval/attacks/driver/
