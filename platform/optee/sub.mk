# SPDX-License-Identifier: BSD-2-Clause
srcs-y += aes.c crypto.c fast_calls.c halt.c system.c
srcs-$(CFG_RM_MUTANT) += mutant.c
