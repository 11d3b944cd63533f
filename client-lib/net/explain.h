/* SPDX-License-Identifier: BSD-2-Clause */
/* The cause of this thread's last failure on the network. */
#ifndef RUSHMORE__NET_EXPLAIN_H
#define RUSHMORE__NET_EXPLAIN_H

#include <rushmore/service.h>

/* Sets what rushmore_service_error() says, and returns `status`. */
enum rushmore_status rushmore__explain(enum rushmore_status status,
				       const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void rushmore__clear_explanation(void);

#endif
