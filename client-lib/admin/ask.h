/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef RUSHMORE__ADMIN_ASK_H
#define RUSHMORE__ADMIN_ASK_H

#include "../channel/channel.h"

/* rushmore__channel_invoke(), on a plain channel of its own. */
enum rushmore_status rushmore__ask(enum rm_pta_command command, void *data,
				   size_t *size);

#endif
