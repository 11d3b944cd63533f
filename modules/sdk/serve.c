// SPDX-License-Identifier: BSD-2-Clause
/* Where an instance starts. It answers one request after another. */
#include <string.h>

#include "sdk.h"

extern const struct rm_service rm__service[], rm__services_end[];

void rm_touch_driver(void) __attribute__((weak));

struct rm_buffer rm__payload;

static enum rushmore_status serve_command(struct rm_module_block *block)
{
	uint64_t args[sizeof(block->args) / 8],
		result[sizeof(block->result) / 8] = { 0 };
	struct rm_call call = { rm__service->uuid,
				block->command,
				memcpy(args, block->args, sizeof(args)),
				block->args_size,
				rm_module_scratch(block->payload_size),
				block->payload_size,
				.result = result };
	enum rushmore_status status;

	if (!call.payload)
		return RUSHMORE_E_MODULE_MEMORY;
	rm__payload =
		(struct rm_buffer){ (void *)call.payload, call.payload_size };
	status = rm__copy(call.payload, 0, call.payload_size, 0) ?:
			 rm__service->invoke(&block->caller, &call);
	rm__payload = (struct rm_buffer){ 0 };
	memcpy(block->result, result, sizeof(result));
	block->result_size = call.result_size;
	return status;
}

static enum rushmore_status serve(struct rm_module_block *block)
{
	/* So an app hears of it when its instance has been lost. */
	static bool is_registered;

	switch (block->command) {
	case RM_MODULE_REGISTER:
		is_registered = true;
		block->result[0] = block->caller.shielded;
		block->result_size = 1;
		return RUSHMORE_OK;
	case RM_MODULE_INVOKE:
		return is_registered || block->is_called_by_module ||
				       block->manifest.device ?
			       rm__invoke() :
			       RUSHMORE_E_MODULE_ENDED;
	case RM_MODULE_RESUME:
		return RUSHMORE_E_MODULE_ENDED;
	default:
		return &rm__service[0] == &rm__services_end[0] ?
			       RUSHMORE_E_BAD_COMMAND :
			       serve_command(block);
	}
}

static __attribute__((used)) void serve_for_ever(void)
{
	if (RM__IS_TOUCH_DRIVER)
		rm_touch_driver();
	for (;;) {
		enum rushmore_status status;

		RM__BLOCK->result_size = 0;
		status = serve(RM__BLOCK);
		rm__free_scratch(NULL);
		rm__ask(RM_MODULE_RETURN, status, 0, 0, 0);
	}
}

void rm__start(void);

__attribute__((naked, target("arm"), section(".text.rm__start"))) void
rm__start(void)
{
	__asm__("mov sp, %0\nblx serve_for_ever" : : "i"(RM_MODULE_BASE));
}
