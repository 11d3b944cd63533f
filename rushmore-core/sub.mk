# SPDX-License-Identifier: BSD-2-Clause
subdirs-y += ../board/hal/display

srcs-y += $(patsubst $(sub-dir)/%,%,$(sort $(wildcard \
	$(sub-dir)/*.c $(sub-dir)/ciphers/*.c $(sub-dir)/services/*.c)))
