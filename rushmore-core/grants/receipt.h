/* SPDX-License-Identifier: BSD-2-Clause */
/* Receipts. */
#ifndef CORE_RECEIPT_H
#define CORE_RECEIPT_H

#include "../app.h"

/* The content has just been kept, under this grant of a content service's. */
void core_start_tally_locked(const struct rm_caller *caller,
			     const uint8_t *digest, const uint8_t *grant,
			     uint64_t began);

#endif
