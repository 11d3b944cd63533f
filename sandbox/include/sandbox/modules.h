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
/* The commands of abi/pta.h for modules. RM_PTA_SET_POLICY judges them again. */
enum rushmore_status sb_manage(uint32_t command, void *bytes, size_t *size);

/* Takes RM_MODULE_FINGER's registers and their time, or NULL when the driver has gone. */
typedef void sb_finger(const uint32_t *r, uint64_t time);
/*
 * For the touch interrupt, and so it never yields. Returns when to run it again whatever
 * its device does, or 0 to wait for that.
 */
uint64_t sb_run_touch_driver(sb_finger *report);

/* To or from the memory of the module that acts for `caller`. */
bool sb_copy(const struct rm_caller *caller, void *to, const void *from,
	     size_t size, bool is_to_module);

#endif
