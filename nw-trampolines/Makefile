# SPDX-License-Identifier: GPL-2.0
subdir-ccflags-y := $(foreach part,monitor integrity-monitor secret-channel \
	rushmore-core board/hal,-I$(srctree)/rushmore/$(part)/include)
subdir-asflags-y := $(subdir-ccflags-y)

obj-$(CONFIG_RUSHMORE_GUARD) += abort.o attest.o code.o launch.o seal.o \
	space.o tee.o thread.o twin.o vectors.o
obj-$(CONFIG_RUSHMORE_ATTACK) += ../eval/attacks/driver/
