/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Work-arounds for the i.MX6Q's Cortex-A9, r2p10, that only the secure world can
 * apply. A boot loader sets them on the first core at most. Assembly includes this.
 */
#ifndef IMX6Q_ERRATA_H
#define IMX6Q_ERRATA_H

/* Bits of each core's diagnostic control register, by Arm's number. */
#define IMX6_A9_794072 (1 << 4) /* a loop of barriers can starve a broadcast */
#define IMX6_A9_743622 (1 << 6) /* the store buffer can corrupt data */
#define IMX6_A9_751472 \
	(1 << 11) /* an interrupted ICIALLUIS loses a broadcast */
#define IMX6_A9_761320 (1 << 21) /* writes of whole lines can deadlock */
#define IMX6_A9_845369 (1 << 22) /* streaming mode can corrupt data */
#define IMX6_A9_WORKAROUNDS                                                  \
	(IMX6_A9_794072 | IMX6_A9_743622 | IMX6_A9_751472 | IMX6_A9_761320 | \
	 IMX6_A9_845369)

/* Maintenance by address can miss a line that is moving between cores. */
#define IMX6_SCU_DIAGNOSTIC 0x30
#define IMX6_SCU_764369 (1 << 0)

#endif
