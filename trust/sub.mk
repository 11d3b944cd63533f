# SPDX-License-Identifier: BSD-2-Clause
srcs-y += chacha20.c cipher.c hpke.c keys.c memory.c noise.c signed.c
