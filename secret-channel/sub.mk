# SPDX-License-Identifier: BSD-2-Clause
srcs-y += anonymous.c private.c pta.c request.c session.c
srcs-$(CFG_RM_GUARD) += app.c launch.c window.c
