/* SPDX-License-Identifier: BSD-2-Clause */
/* A study that stays at its service, whose stripes come as they are read. */
#ifndef RUSHMORE__NET_REMOTE_H
#define RUSHMORE__NET_REMOTE_H

#include "../display/content.h"

/* Takes a described source. */
enum rushmore_status rushmore__leave_remote(struct rushmore_content *source);

/* As rushmore_fetch(), with this path in place of /v1/grant. */
enum rushmore_status rushmore__fetch_by(struct rushmore *rm, const char *url,
					const char *path, const char *item,
					struct rushmore_content **content);

#endif
