# SPDX-License-Identifier: BSD-2-Clause
srcs-y += listed.c memory.c pages.c run.c services.c space.c
