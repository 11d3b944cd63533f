# SPDX-License-Identifier: BSD-2-Clause
srcs-y += calls.c entry.S gate.c process.c signal.c thread.c trap.c user_only.c
