/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The board's cores, and how its 1 GiB of DRAM is divided. Plain numbers only:
 * the device tree, assembly and make include this file too.
 */
#ifndef HAL_MEMORY_MAP_H
#define HAL_MEMORY_MAP_H

/* A power of two. */
#define RM_CORES 4

/*
 * The normal world reads and writes these three. The framebuffer is XRGB8888,
 * with no padding.
 */
#define RM_LINUX_RAM_BASE 0x10000000
#define RM_LINUX_RAM_SIZE 0x24000000
#define RM_SHARED_POOL_BASE 0x40000000
#define RM_SHARED_POOL_SIZE 0x02000000
#define RM_LINUX_FB_BASE 0x42000000
#define RM_LINUX_FB_SIZE 0x00800000

/* The monitor's pools. The normal world can only read them. */
#define RM_POOLS_BASE 0x44000000
#define RM_POOLS_SIZE 0x04000000
#define RM_TABLE_POOL_BASE 0x44000000
#define RM_TABLE_POOL_SIZE 0x01000000
#define RM_KEY_POOL_BASE 0x45000000
#define RM_KEY_POOL_SIZE 0x00100000
#define RM_CODE_POOL_BASE 0x46000000
#define RM_CODE_POOL_SIZE 0x02000000

/* Secure only. */
#define RM_SHIELD_RAM_BASE 0x34000000
#define RM_SHIELD_RAM_SIZE 0x0c000000
#define RM_DISPLAY_RAM_BASE 0x48000000
#define RM_DISPLAY_RAM_SIZE 0x06000000
#define RM_OPTEE_RAM_BASE 0x4e000000
#define RM_OPTEE_RAM_SIZE 0x02000000

/* Where the boot loader puts these. Kernel text lies in whole MiB of the window. */
#define RM_KERNEL_ADDRESS 0x10008000
#define RM_KERNEL_TEXT_WINDOW 0x02000000
#define RM_DEVICE_TREE_ADDRESS 0x18000000
#define RM_INITRD_ADDRESS 0x18200000

#endif
