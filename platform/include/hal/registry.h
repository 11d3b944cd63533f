/* SPDX-License-Identifier: BSD-2-Clause */
/* Tables that the linker gathers, so that an entry needs no list to edit. */
#ifndef HAL_REGISTRY_H
#define HAL_REGISTRY_H

#ifdef RM_HOST
#define HAL_REGISTER(table, type, name)                              \
	static const type name __attribute__((used, section(#table), \
					      aligned(_Alignof(type))))
#define HAL_REGISTRY_DECLARE(table, type) \
	extern const type __start_##table[], __stop_##table[]
#define HAL_REGISTRY_BEGIN(table, type) __start_##table
#define HAL_REGISTRY_END(table, type) __stop_##table
#else
#include <scattered_array.h>

#define HAL_REGISTER(table, type, name) SCATTERED_ARRAY_DEFINE_ITEM(table, type)
#define HAL_REGISTRY_DECLARE(table, type) type
#define HAL_REGISTRY_BEGIN SCATTERED_ARRAY_BEGIN
#define HAL_REGISTRY_END SCATTERED_ARRAY_END
#endif

#endif
