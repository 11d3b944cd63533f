// SPDX-License-Identifier: BSD-2-Clause
/* The victim's plug-in, and the attacker's, which is as long. */
void give_away(void);

static volatile int verdict = IS_HOSTILE + 1;

static void __attribute__((constructor)) start(void)
{
	if (verdict > 1)
		give_away();
}
