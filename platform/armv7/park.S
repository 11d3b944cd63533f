/* SPDX-License-Identifier: BSD-2-Clause */
#include <asm.S>

/* Entered from the boot ROM, with the MMU off and every exception masked. */
FUNC hal_park , :
1:	wfi
	b	1b
END_FUNC hal_park
