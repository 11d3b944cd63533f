# SPDX-License-Identifier: BSD-2-Clause
# hpke.c and noise.c run only in the keeper, without privilege.
srcs-y += chacha20.c cipher.c memory.c signed.c
