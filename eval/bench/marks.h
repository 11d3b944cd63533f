/* SPDX-License-Identifier: BSD-2-Clause */
/* Unassigned ARM hints, which run as NOPs. The plugin counts between them. */
#ifndef BENCH_MARKS_H
#define BENCH_MARKS_H

#define MARK_START 0xe320f0a5
#define MARK_STOP 0xe320f0a6

#endif
