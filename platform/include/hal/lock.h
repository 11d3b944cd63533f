/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One spinlock guards all state that monitor mode can reach. The monitor holds
 * it for the whole of a call. A yielding call takes it with hal_lock(), which
 * also masks interrupts, and must not yield until hal_unlock(). State that
 * only an interrupt shares has a spinlock of its own, with the same rule.
 */
#ifndef HAL_LOCK_H
#define HAL_LOCK_H

#include <stdint.h>

#ifndef RM_HOST
#include <kernel/spinlock.h>

#define HAL_DEFINE_SPINLOCK(name) unsigned int name = SPINLOCK_UNLOCK
#define hal_spin_lock cpu_spin_lock_xsave
#define hal_spin_unlock cpu_spin_unlock_xrestore

extern unsigned int hal_spinlock;

#define hal_lock_masked() __cpu_spin_lock(&hal_spinlock)
#define hal_unlock_masked() __cpu_spin_unlock(&hal_spinlock)
#define hal_lock() cpu_spin_lock_xsave(&hal_spinlock)
#define hal_unlock(masks) cpu_spin_unlock_xrestore(&hal_spinlock, masks)
#endif

#endif
