/* SPDX-License-Identifier: BSD-2-Clause */
/* An app's handle on its instance of a module. */
#ifndef RUSHMORE__MODULES_MODULE_H
#define RUSHMORE__MODULES_MODULE_H

#include <abi/invocation.h>
#include <rushmore/modules.h>

/* saved.c: does what a module has asked of its saved data. */
enum rushmore_status rushmore__serve_saved(const char *folder,
					   enum rm_call_out_kind kind,
					   struct rushmore_call_out *call);

#endif
