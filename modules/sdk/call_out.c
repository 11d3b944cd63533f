// SPDX-License-Identifier: BSD-2-Clause
/* A call out is an answer that asks the app to resume this one. */
#include <string.h>

#include "sdk.h"

bool rm__may_call_out;

static enum rushmore_status suspend(const struct rm_call_out_result *question,
				    struct rm_resume_args *answer)
{
	struct rm_module_block *block = RM__BLOCK;

	if (!rm__may_call_out)
		return RUSHMORE_E_CALL_OUT;
	memcpy(block->result, question, block->result_size = sizeof(*question));
	do {
		rm__ask(RM_MODULE_RETURN, RUSHMORE_E_CALL_OUT, 0, 0, 0);
		block->result_size = 0;
	} while (block->command != RM_MODULE_RESUME ||
		 block->args_size != sizeof(*answer));
	memcpy(answer, block->args, sizeof(*answer));
	return answer->status;
}

enum rushmore_status rm__need_payload(size_t size)
{
	const struct rm_call_out_result question = { RM_OUT_ROOM,
						     .room = size };
	struct rm_resume_args answer;

	return size <= RM__BLOCK->payload_size ? RUSHMORE_OK :
						 suspend(&question, &answer);
}

enum rushmore_status rm__call_out(enum rm_call_out_kind kind,
				  struct rm_call_out *call)
{
	struct rm_call_out_result question = { kind, call->command,
					       .size = call->out_size,
					       .room = call->in_size };
	const size_t room =
		question.size > question.room ? question.size : question.room;
	struct rm_resume_args answer = { 0 };
	enum rushmore_status status;

	call->in_size = call->value = 0;
	if (room > RM_MAX_CALL_OUT_SIZE)
		return RUSHMORE_E_TOO_LARGE;
	memcpy(question.words, call->words, sizeof(question.words));
	status = rm__need_payload(room)					    ?:
			 rm__copy(call->out, 0, question.size, RM_COPY_OUT) ?:
			 suspend(&question, &answer);
	if (!status && answer.size > question.room)
		status = RUSHMORE_E_TOO_LARGE;
	if ((status = status ?: rm__copy(call->in, 0, answer.size, 0)))
		return status;
	call->in_size = answer.size;
	call->value = answer.value;
	return RUSHMORE_OK;
}

enum rushmore_status rm_module_call_out(struct rm_call_out *call)
{
	return rm__call_out(RM_OUT_HANDLER, call);
}
