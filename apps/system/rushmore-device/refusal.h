/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef REFUSAL_H
#define REFUSAL_H

#include <rushmore.h>

/* A link to the card's device, on a board that keeps its card. */
#define CARD "/etc/card"

/* Unless the status is OK, says `what` and the cause, and exits. */
void check(enum rushmore_status status, const char *what);

#endif
