# SPDX-License-Identifier: BSD-2-Clause
srcs-y += siphash_arm.S
