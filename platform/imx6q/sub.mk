# SPDX-License-Identifier: BSD-2-Clause
srcs-y += csu.c fast_calls.c halt.c lockdown.c park.S tzasc.c world_switch.c
srcs-$(CFG_RM_MUTANT) += mutant.c
