/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What rushmore-selftest asks of devices that Linux cannot reach. It is a fast
 * call of OP-TEE's, which a release lacks. r1 is an enum rm_probe. r0 comes back
 * as 0, with the answer in r1, or else as RM_SMC_UNKNOWN.
 */
#ifndef ABI_PROBE_H
#define ABI_PROBE_H

#define RM_SMC_PROBE 0xb2000100

enum rm_probe {
	/* The secure timer, in microseconds. It wraps round. */
	RM_PROBE_TIME,
	/*
	 * Queues a flip of Linux's own plane, whose two buffers are one, and
	 * answers with the buffer that the display is reading.
	 */
	RM_PROBE_FLIP,
	/* The errors that the display has had since the last such probe, or 0. */
	RM_PROBE_DISPLAY_ERRORS,
	/* Whether the backlight is driven. */
	RM_PROBE_BACKLIGHT,
	/* The first address of DRAM that was denied since the last such probe, or 0. */
	RM_PROBE_DENIAL,
	RM_PROBES
};

#endif
