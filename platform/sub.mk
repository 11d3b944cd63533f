# SPDX-License-Identifier: BSD-2-Clause
# The whole firmware. Each part may include only those that tools/ lets it.
global-incdirs-y += include $(RM_SOC)/include
global-incdirs-y += $(foreach part,abi crypto-reg-only trust integrity-monitor \
	monitor secret-channel sandbox,../$(part)/include)

subdirs-y += armv7 optee $(RM_SOC)
subdirs-y += ../trust ../monitor ../secret-channel ../sandbox ../rushmore-core
subdirs-$(CFG_RM_GUARD) += ../crypto-reg-only ../integrity-monitor
