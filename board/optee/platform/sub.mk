# SPDX-License-Identifier: BSD-2-Clause
srcs-y += csu.c lockdown.c tzasc.c
srcs-$(CFG_RM_MUTANT) += mutant.c
