/* SPDX-License-Identifier: BSD-2-Clause */
/* Tables that the linker gathers, so that an entry needs no list to edit. */
#ifndef HAL_REGISTRY_H
#define HAL_REGISTRY_H

#ifndef RM_HOST
#include <scattered_array.h>

#define HAL_REGISTER(table, type, name) SCATTERED_ARRAY_DEFINE_ITEM(table, type)
#define HAL_REGISTRY_DECLARE(table, type) type
#define HAL_REGISTRY_BEGIN SCATTERED_ARRAY_BEGIN
#define HAL_REGISTRY_END SCATTERED_ARRAY_END
#endif

#endif
