/* SPDX-License-Identifier: BSD-2-Clause */
/* Sends one sealed frame to the secure world, on one core or on several. */
#ifndef RUSHMORE__DISPLAY_FRAME_H
#define RUSHMORE__DISPLAY_FRAME_H

#include "ring.h"

enum rushmore_status
rushmore__send_frame_locked(struct rushmore_content *content,
			    struct rushmore__ring *ring,
			    struct rm_display_args *args);

#endif
