# SPDX-License-Identifier: BSD-2-Clause
srcs-y += park.S pixels.S simd.c world_switch.c
srcs-$(CFG_RM_GUARD) += banked.S page.S tlb.S user.c user_entry.S

openssl := ../../openssl
incdirs-y += $(openssl)
srcs-y += $(openssl)/chacha-armv4.S $(openssl)/poly1305-armv4.S
