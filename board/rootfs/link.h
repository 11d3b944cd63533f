/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The messages between the board's agent and the runner on the host, whose
 * side is rushmore_board/runner/link.py. Both come from one checkout. Each message is
 * a little-endian header and then `size` bytes.
 */
#ifndef LINK_H
#define LINK_H

#include <stdint.h>

#define LINK_MAX_PAYLOAD UINT16_MAX

enum link_type {
	/* To the board. The host numbers the jobs. */
	LINK_START = 1, /* a shell command */
	LINK_SIGNAL = 2, /* uint32_t: a signal for the job's process group */

	/* To the host. */
	LINK_READY = 3, /* nothing; the host sends nothing before it */
	LINK_STARTED = 4, /* uint32_t: the job's process ID */
	LINK_STDOUT = 5, /* bytes */
	LINK_STDERR = 6, /* bytes */
	LINK_EXITED = 7, /* uint32_t: the status, as a shell gives it */
};

struct link_header {
	uint16_t type;
	uint16_t size;
	uint32_t job;
};

#endif
