/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The calls of abi/smc.h, for the monitor and for its fuzzers. Each has its
 * handler, what a refusal is logged as and with which register, and what r1
 * onward hold.
 */
#ifndef MON_TABLE_H
#define MON_TABLE_H

/* clang-format off */
#define MON_CALL_TABLE(X) \
	X(HANDOVER, hand_over, "the handover", 1, ADDRESS, ADDRESS, ADDRESS, NUMBER) \
	X(SWITCH, switch_space, "a switch", 1, SPACE) \
	X(MAP, mon_map, "a mapping", 2, SPACE, ADDRESS, DESCRIPTOR, ACCESS) \
	X(UNMAP, unmap, "an unmap", 2, SPACE, ADDRESS, LAST_ADDRESS) \
	X(WRITE_PROTECT, write_protect, "a write-protect", 1, SPACE) \
	X(WRITE_REGISTER, write_register, "a register write", 1, REGISTER, NUMBER) \
	X(ATTEST, mon_attest, "an attestation", 1, SESSION, NUMBER) \
	X(RESUME, mon_resume, "a resume", 3, THREAD, NUMBER, PC, CPSR, SP, LR, TLS) \
	X(SPAWN, mon_spawn, "a new thread", 1, THREAD) \
	X(SIGNAL, mon_signal, "a signal", 5, THREAD, NUMBER, PC, SIGNAL, HANDLER, FRAME) \
	X(EXIT_THREAD, mon_exit_thread, "a thread's exit", 1, THREAD) \
	X(QUERY, mon_query, "a query", 1, SESSION) \
	X(END, mon_end, "a session's end", 1, SESSION) \
	X(RUN_USER_ONLY, mon_run_user_only, "a user-only run", 1, USER_ONLY_SPACE, ADDRESS, NUMBER) \
	X(MAINTAIN_CACHE, maintain_cache, "a cache operation", 2, CACHE_ACTION, PHYSICAL, NUMBER) \
	X(SHIELD_START, mon_shield_start, "a shield", 1, SESSION, NUMBER) \
	X(SHIELD_RUN, mon_shield_run, "a shielded run", 1, SHIELDED_THREAD, NUMBER, NUMBER) \
	X(SHIELD_SHARE, mon_shield_share, "a shared page", 2, SHIELD, SHARED_ADDRESS, DESCRIPTOR) \
	X(SHIELD_UNSHARE, mon_shield_unshare, "an unshare", 2, SHIELD, SHARED_ADDRESS, SHARED_ADDRESS) \
	X(SHIELD_ADOPT, mon_shield_adopt, "an adoption", 1, SHIELD) \
	X(SHIELD_END, mon_shield_end, "a shield's end", 1, SHIELD) \
	X(TOUCH, mon_linux_touch, "a touch", 1, SESSION)
/* clang-format on */

#endif
