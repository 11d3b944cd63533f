# SPDX-License-Identifier: BSD-2-Clause
srcs-y += memory.c pages.c run.c services.c space.c
