# SPDX-License-Identifier: BSD-2-Clause
srcs-y += adopt.c code_pool.c descriptor.c registers.c scan.c seal.c space.c
srcs-y += tables.c
