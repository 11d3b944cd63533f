# SPDX-License-Identifier: BSD-2-Clause
global-incdirs-y += ../hal/include
global-incdirs-y += $(foreach part,monitor integrity-monitor secret-channel \
	rushmore-core crypto-reg-only,../../$(part)/include)

subdirs-y += platform
subdirs-y += ../hal/optee
subdirs-y += ../../secret-channel
subdirs-y += ../../rushmore-core
subdirs-$(CFG_RM_GUARD) += ../../crypto-reg-only
subdirs-$(CFG_RM_GUARD) += ../../integrity-monitor
subdirs-$(CFG_RM_GUARD) += ../../monitor
