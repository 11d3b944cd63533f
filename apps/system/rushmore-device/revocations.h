/* SPDX-License-Identifier: BSD-2-Clause */
/* Both exit, with a message, if they fail. */
#ifndef DEVICE_REVOCATIONS_H
#define DEVICE_REVOCATIONS_H

void revocations_update(const char *path);
void revocations_restore(void);

#endif
