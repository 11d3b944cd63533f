/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A test that cannot fail shows nothing, so the mutant firmware drops the
 * defences of hal/mutant.h that its device tree names. In every other,
 * RM_DEFENDS() is `true`.
 */
#ifndef HAL_DEFENCE_H
#define HAL_DEFENCE_H

#include <stdbool.h>

/* Linux leaves this MiB unused. Stale TLB entries elsewhere would crash it. */
#define RM_SPARE_ADDRESS 0x40000000U
#define RM_IS_SPARE(address) ((address) >> 20 == RM_SPARE_ADDRESS >> 20)

#ifndef CFG_RM_MUTANT
#define RM_DEFENDS(name) true
#endif

#endif
