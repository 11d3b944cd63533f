/* SPDX-License-Identifier: BSD-2-Clause */
/* On the host, SIMDe stands in for NEON. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/arm/neon.h>
