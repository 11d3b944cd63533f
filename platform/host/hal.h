/* SPDX-License-Identifier: BSD-2-Clause */
/* What the hardware layer's headers leave to the host. Its build reads this first. */
/* The runtime is built with no C library, and uses none of this. */
#if !defined(HAL_HOST_H) && __STDC_HOSTED__
#define HAL_HOST_H

#include <pthread.h>
#include <stdint.h>

/* hal/cpu.h */
#define HAL_CP15(name, crn, crm, op)    \
	uint32_t hal_read_##name(void); \
	void hal_write_##name(uint32_t value);

void hal_dsb(void);
void hal_isb(void);
void hal_wait_for_event(void);
void hal_send_event(void);

/* hal/lock.h */
#define HAL_DEFINE_SPINLOCK(name) \
	pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER
#define hal_spin_lock(lock) ((uint32_t)pthread_mutex_lock(lock))
#define hal_spin_unlock(lock, masks) ((void)(masks), pthread_mutex_unlock(lock))

void hal_lock_masked(void);
void hal_unlock_masked(void);
uint32_t hal_lock(void);
void hal_unlock(uint32_t masks);

/* hal/mutex.h */
#define HAL_DEFINE_MUTEX(name) pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER
#define hal_mutex_lock pthread_mutex_lock
#define hal_mutex_unlock pthread_mutex_unlock

/* hal/registry.h */
#define HAL_REGISTER(table, type, name)                              \
	static const type name __attribute__((used, section(#table), \
					      aligned(_Alignof(type))))
#define HAL_REGISTRY_DECLARE(table, type) \
	extern const type __start_##table[], __stop_##table[]
#define HAL_REGISTRY_BEGIN(table, type) __start_##table
#define HAL_REGISTRY_END(table, type) __stop_##table

#endif
