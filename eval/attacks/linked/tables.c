// SPDX-License-Identifier: BSD-2-Clause
/* A library with no code at all, whose tables have the loader call the victim's. */
void give_away(void);

static void (*start)(void)
	__attribute__((used, section(".init_array"))) = give_away;
