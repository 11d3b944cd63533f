# SPDX-License-Identifier: BSD-2-Clause
srcs-y += page.S park.S pixels.S simd.c user.c user_entry.S world_switch.c
srcs-$(CFG_RM_GUARD) += banked.S tlb.S

openssl := ../../openssl
incdirs-y += $(openssl)
srcs-y += $(openssl)/chacha-armv4.S $(openssl)/poly1305-armv4.S
srcs-$(CFG_RM_GUARD) += $(openssl)/sha256-armv4.S
# As built for a kernel, it leaves NEON alone.
aflags-$(openssl)/sha256-armv4.S-y += -D__KERNEL__ -D__LINUX_ARM_ARCH__=7 \
	-Dsha256_block_data_order=hal_sha256_blocks
