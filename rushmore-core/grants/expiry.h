/* SPDX-License-Identifier: BSD-2-Clause */
/* The ends of grants. */
#ifndef CORE_EXPIRY_H
#define CORE_EXPIRY_H

#include "../app.h"

/* Wipes every key and picture whose grant has ended. */
void core_expire_locked(void);
/* Moves the content's frames to its new grant. */
void core_renew_locked(unsigned int slot, const struct core_content *content);

#endif
