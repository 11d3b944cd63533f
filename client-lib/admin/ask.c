// SPDX-License-Identifier: BSD-2-Clause
#include "ask.h"

enum rushmore_status rushmore__ask(enum rm_pta_command command, void *data,
				   size_t *size)
{
	struct rushmore__channel *channel;
	enum rushmore_status status = rushmore__channel_open_plain(&channel);

	if (status)
		return status;
	status = rushmore__channel_invoke(channel, command, data, size);
	rushmore__channel_close(channel);
	return status;
}
