/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What an app sees in place of Linux's files and devices, if it has a file list or
 * may draw or read. This is all that the rest of the runtime knows of it.
 */
#ifndef RT_VIEW_VIEW_H
#define RT_VIEW_VIEW_H

#include "../runtime.h"

/* view.c */
extern bool rt_has_view;
void rt_view_start(struct rt_thread *thread,
		   const struct rm_shield_start *start);
rt_handler rt_view_call;

/* interpreter.c. Returns where it is, or else ends the app. */
uint32_t rt_load_interpreter(struct rt_thread *thread, uint32_t path,
			     uint32_t *entry);

/* screen.c. True if the app can try that access again. */
bool rt_screen_takes_fault(const struct rm_shield_fault *fault);

/* notes.c */
void rt_explain_failure(struct rt_thread *thread);

#endif
