// SPDX-License-Identifier: BSD-2-Clause
/* What rushmore_service_error() says. */
#include <stdarg.h>
#include <stdio.h>

#include "explain.h"

static _Thread_local char explanation[320];

const char *rushmore_service_error(void)
{
	return explanation;
}

void rushmore__clear_explanation(void)
{
	explanation[0] = '\0';
}

/* The text may be the network's, so no control character gets through. */
enum rushmore_status rushmore__explain(enum rushmore_status status,
				       const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(explanation, sizeof(explanation), format, arguments);
	va_end(arguments);
	for (char *next = explanation; *next; next++)
		if (*next < ' ' || *next > '~')
			*next = ' ';
	return status;
}
