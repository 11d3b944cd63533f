# SPDX-License-Identifier: BSD-2-Clause
# The sandbox needs these, with or without the guard.
srcs-y += instance.c memory.c pages.c space.c touches.c
srcs-$(CFG_RM_GUARD) += listed.c run.c services.c
