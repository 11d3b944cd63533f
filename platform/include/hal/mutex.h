/* SPDX-License-Identifier: BSD-2-Clause */
/* A sleeping lock, for yielding calls only. */
#ifndef HAL_MUTEX_H
#define HAL_MUTEX_H

#ifndef RM_HOST
#include <kernel/mutex.h>

#define HAL_DEFINE_MUTEX(name) struct mutex name = MUTEX_INITIALIZER
#define hal_mutex_lock mutex_lock
#define hal_mutex_unlock mutex_unlock
#endif

#endif
