/* SPDX-License-Identifier: BSD-2-Clause */
/* The thread that plays a connection's animations and watches its grants. */
#ifndef RUSHMORE__DISPLAY_PLAYER_H
#define RUSHMORE__DISPLAY_PLAYER_H

#include "surface.h"

void rushmore__reschedule_locked(struct rushmore_surface *surface);
enum rushmore_status rushmore__start_player_locked(struct rushmore *rm);
void rushmore__stop_player(struct rushmore *rm);

#endif
