// SPDX-License-Identifier: BSD-2-Clause
/* A module that does nothing, or has a transform run on its lent memory. */
#include <rushmore/transform.h>
#include <string.h>

RM_ENTRY(nothing)
{
	return RUSHMORE_OK;
}

/* A transform's hash, and a struct darkroom_work. Unless the first word is set, it only prepares. */
RM_ENTRY(transform)
{
	size_t size;
	uint8_t *lent = rm_module_lent(&size);
	struct darkroom_work *work =
		memcpy(lent, call->buffers[1].bytes, sizeof(*work));
	const uint32_t words[4] = { (uint32_t)work };

	work->from = lent + 4096;
	work->to = lent + size / 2;
	return call->words[0] ? rm_module_call(call->buffers[0].bytes, "apply",
					       words, &call->value) :
				RUSHMORE_OK;
}
