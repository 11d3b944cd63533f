// SPDX-License-Identifier: BSD-2-Clause
#include "refusal.h"

#include <err.h>
#include <errno.h>
#include <rushmore/service.h>

void check(enum rushmore_status status, const char *what)
{
	if (status == RUSHMORE_E_FILE && errno == EMEDIUMTYPE)
		errx(1, "%sthe card has no store", what);
	if (status == RUSHMORE_E_FILE)
		err(1, "%s%s", what, CARD);
	if (status == RUSHMORE_E_NOT_ATTESTED)
		errx(1, "the unauthenticated firmware has no revocation list");
	if (status)
		errx(1, "%s%s: %s", what, rushmore_status_name(status),
		     *rushmore_service_error() ? rushmore_service_error() :
						 rushmore_strerror(status));
}
