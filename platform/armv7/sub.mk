# SPDX-License-Identifier: BSD-2-Clause
srcs-y += aes.c clocks.c ipu.c overlay.c panel.c pixels.S simd.c timer.c

openssl := ../../../openssl
incdirs-y += $(openssl)
srcs-y += $(openssl)/chacha-armv4.S $(openssl)/poly1305-armv4.S
