# SPDX-License-Identifier: BSD-2-Clause
srcs-y += process.c
srcs-$(CFG_RM_GUARD) += calls.c entry.S gate.c group.c signal.c thread.c trap.c user_only.c
asm-defines-y += mon_offsets.c
subdirs-y += shield
srcs-$(CFG_RM_REHASH) += rehash.c
