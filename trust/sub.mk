# SPDX-License-Identifier: BSD-2-Clause
# hpke.c and noise.c run only in the keeper, without privilege.
srcs-y += cipher.c memory.c signed.c
