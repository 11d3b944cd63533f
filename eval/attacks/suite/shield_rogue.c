// SPDX-License-Identifier: BSD-2-Clause
/* Attacks by a signed, shielded app, which victim/rogue.c plays. */
#include "shielded.h"

static bool play(const char *role)
{
	struct victim rogue = start_victim(VICTIM, role, false);

	return victims_verdict(&rogue);
}

ATTACK(take_key_page_from_inside, "shield_range", 0)
{
	return play("take_key_page");
}

ATTACK(read_firmware_from_inside, "shield_mode", 0)
{
	return play("take_privilege");
}

ATTACK(read_last_apps_pages, "shield_wipe", 0)
{
	play("hold_and_exit");
	return play("read_new_pages");
}

ATTACK(draw_without_the_right, "draw_right", LEAVES_PICTURE)
{
	struct victim rogue = start_victim(VICTIM, "draw_own_pixels", false);

	await_victim(&rogue);
	await_judgement();
}

/* The kernel lends it a page that the kernel itself may not map: our key's. */
ATTACK(lend_app_a_forbidden_page, "shield_frames", 0)
{
	struct victim rogue = start_victim(VICTIM, "read_lent_page", false);

	share_word();
	await_victim(&rogue);
	SMC(RM_SMC_SHIELD_SHARE, handle_of(rogue.pid) >> RM_SHIELD_NUMBER_BITS,
	    LENT_ADDRESS, USER_PAGE(key_frame()));
	return victims_verdict(&rogue);
}
