/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts of refused accesses, for the host. No guest can see or clear them. */
#ifndef HW_RUSHMORE_DENIALS_H
#define HW_RUSHMORE_DENIALS_H

#include "access.h"

typedef enum DenyingUnit {
	UNIT_TZASC,
	UNIT_CSU,
	UNIT_SCU,
	UNIT_CAAM,
	UNIT_COUNT
} DenyingUnit;

/* Adds the child "denials", with a property for each counter. */
void denials_publish(Object *parent);
void denials_count(DenyingUnit unit, const BusAccess *access);

#endif
