/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef LOOPBACK_CHANNEL_H
#define LOOPBACK_CHANNEL_H

#include <stdatomic.h>
#include <stdbool.h>

#define LOOPBACK_COMMANDS 16

extern atomic_size_t loopback_shared_bytes;
extern atomic_uint loopback_calls[LOOPBACK_COMMANDS];
/* While it is set, each call fails as one does that Linux keeps. */
extern atomic_bool loopback_withholds;
/* Of the last call. */
extern atomic_uint loopback_first_word;

#endif
