# SPDX-License-Identifier: BSD-2-Clause
srcs-y += csu.c fast_calls.c lockdown.c tzasc.c
srcs-$(CFG_RM_MUTANT) += mutant.c
