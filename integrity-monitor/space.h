/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef IM_SPACE_H
#define IM_SPACE_H

/* Moves this core from Linux's tables to the monitor's, in space 0. */
void im_load_tables(void);

#endif
