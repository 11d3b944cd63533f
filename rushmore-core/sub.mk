# SPDX-License-Identifier: BSD-2-Clause
srcs-y += $(patsubst $(sub-dir)/%,%,$(sort $(wildcard \
	$(sub-dir)/*.c $(foreach job,display grants input services,$(sub-dir)/$(job)/*.c))))
