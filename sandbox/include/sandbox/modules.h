/* SPDX-License-Identifier: BSD-2-Clause */
/* Signed modules, for the display core. All of this may yield. */
#ifndef SANDBOX_MODULES_H
#define SANDBOX_MODULES_H

#include <abi/module.h>

/* The default service, as a module asks it. */
typedef enum rushmore_status sb_core(const struct rm_caller *caller,
				     struct rm_call *call);

/* Hands a request to the caller's own instance of the module that it names. */
enum rushmore_status sb_call(const struct rm_caller *caller,
			     struct rm_call *call, sb_core *core);
/* Wipes a caller's instances. None of its calls is running. */
void sb_release(unsigned int slot);
/* As struct ch_handler has it. */
enum rushmore_status sb_manage(uint32_t command, void *bytes, size_t *size);

/* To or from the memory of the module that acts for `caller`. */
bool sb_copy(const struct rm_caller *caller, void *to, const void *from,
	     size_t size, bool is_to_module);

#endif
