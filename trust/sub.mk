# SPDX-License-Identifier: BSD-2-Clause
# The other files run only in the keeper, without privilege.
srcs-y += cipher.c memory.c
