/* SPDX-License-Identifier: BSD-2-Clause */
/* The panel, in pixels. The device tree includes this. */
#ifndef ABI_PANEL_H
#define ABI_PANEL_H

#define RM_PANEL_WIDTH 1280
#define RM_PANEL_HEIGHT 800

#endif
