/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The pseudo-TA through which every yielding call travels.
 *
 * Parameter 0 of every command is a value, in and out. It comes back with an
 * enum rushmore_status in value.a, which is not authenticated. The TEE result
 * is TEE_SUCCESS unless the command or the parameter types are wrong.
 *
 * OP-TEE runs one call at a time in each TEE session, so a process opens one
 * for each call that it wants in flight.
 */
#ifndef ABI_PTA_H
#define ABI_PTA_H

/* clang-format off */
#define RM_PTA_UUID_FIELDS(X) \
	X(0x3c9a6f1e, 0x52b4, 0x4d0a, 0x8e, 0x67, 0x1f, 0x4b, 0xd2, 0x90, 0x7a, 0x35)
/* clang-format on */

#define RM_PTA_MAX_TEE_SESSIONS 256

enum rm_pta_command {
	/*
	 * Opens a session with no key, which ends with this TEE session.
	 * [out] value[0].b: the session
	 * E_NOT_ATTESTED unless the firmware is unauthenticated;
	 * E_TOO_MANY_APPS.
	 */
	RM_PTA_OPEN_ANONYMOUS = 0,

	/*
	 * [in/out] memref[1]: a union rm_wire_message, whole: the request going
	 *                     in, and the reply coming out
	 * [in]     memref[2]: the payload, or none
	 * On OK there is a reply, which holds the service's own status. On
	 * E_BAD_REQUEST, E_BAD_MAC, E_REPLAY or a reason from 1 to 19 there is
	 * none, and the request had no effect.
	 */
	RM_PTA_REQUEST = 1,

	/*
	 * [out] memref[1]: the device's X25519 public key, 32 bytes, and if
	 *                  there is room its Ed25519 receipt key, 32 more
	 */
	RM_PTA_IDENTITY = 2,

	/* [out] memref[1]: struct rm_counters, cut to the buffer's size */
	RM_PTA_COUNTERS = 3,

	/*
	 * Stores a revocation list, a keyring or a time, and puts it in force on live
	 * sessions too. It also takes RM_GOOD_MAGIC, and an offer, which it only checks.
	 * [in] memref[1]: the object (abi/policy.h, abi/trust.h)
	 * E_BAD_POLICY, E_BAD_SIGNATURE, E_KEY_EXPIRED, E_STALE_POLICY, E_TOO_OFTEN,
	 * E_FLASH.
	 */
	RM_PTA_SET_POLICY = 4,

	/*
	 * For the kernel, at exec: measures an app and prepares its session.
	 * [in]  value[0].a: how far the app lies from its linked address
	 * [out] value[0].b: the session, or the address of the wrong page
	 * [in]  memref[1]:  the manifest (abi/manifest.h)
	 * [in]  memref[2]:  the physical address of each of its pages
	 * Any reason from 1 to 19.
	 */
	RM_PTA_LAUNCH = 5,

	/* For the kernel: wipes all that was kept for the sessions that have ended. */
	RM_PTA_REAP = 6,

	/*
	 * Loads a module, in place of an older one that has its UUID.
	 * [in] memref[1]: the signed module (abi/module.h)
	 * E_BAD_MODULE, E_BAD_SIGNATURE, E_MODULE_CHANGED, E_MODULE_ELSEWHERE,
	 * E_REVOKED, E_TOO_OLD, E_MODULES_FULL.
	 */
	RM_PTA_LOAD = 7,

	/*
	 * Ends every instance of a module, during a call too, and unloads it.
	 * [in] memref[1]: struct rm_unload
	 * E_BAD_REQUEST, E_NO_SERVICE, E_MODULE_PINNED.
	 */
	RM_PTA_UNLOAD = 8,

	/* [out] memref[1]: a struct rm_module_identity for each one, as many as fit */
	RM_PTA_MODULES = 9,

	/* [in/out] memref[1]: struct rm_report, of which only the nonce goes in */
	RM_PTA_REPORT = 10,
};

/*
 * A process reads here why it has no session: "NUMBER 0xADDRESS\n", where
 * NUMBER is an enum rushmore_status, and 0 while it is attested. A shielded
 * process has a second line, "shielded CALL 0xREQUEST\n", with the last system
 * call that its runtime refused as unlisted, or 0. This is the
 * kernel's word, fit for an error message and nothing else.
 */
#define RM_PROC_ATTESTATION "/proc/self/arch_status"

#endif
