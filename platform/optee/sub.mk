# SPDX-License-Identifier: BSD-2-Clause
srcs-y += crypto.c keys.c system.c
srcs-$(CFG_RM_GUARD) += banked.S memory.c
