# SPDX-License-Identifier: GPL-2.0
obj-y := board.o boot.o spi_nor.o trials.o
ccflags-y := -I$(srctree)/$(src) -include common.h -DFLASH_CONTROLLER=ECSPI1_BASE_ADDR
ccflags-y += -include asm/arch/imx-regs.h
