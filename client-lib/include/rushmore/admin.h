/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * For programs that look after a device, as rushmore-device and rushmore-status
 * do: its keys, its counters, its processes, its revocations, its images and its modules.
 *
 *	struct rushmore_identity identity;
 *	enum rushmore_status status = rushmore_get_identity(&identity);
 *
 *	if (status)
 *		errx(1, "%s", rushmore_strerror(status));
 *
 * These calls need no connection, and the program need not be signed. So their
 * answers carry no MAC, and are only as honest as the kernel. Any thread may
 * call them, but only one on the device should update a card at a time.
 */
#ifndef RUSHMORE_ADMIN_H
#define RUSHMORE_ADMIN_H

#include <rushmore.h>
#include <stdbool.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUSHMORE_KEY_SIZE 32
#define RUSHMORE_MAX_COUNTERS 64
/* Every revocation list is shorter than this. */
#define RUSHMORE_MAX_REVOCATIONS_SIZE 65536

/* Both keys are public. */
struct rushmore_identity {
	uint8_t device_key
		[RUSHMORE_KEY_SIZE]; /* X25519: grants are made to it */
	uint8_t receipt_key[RUSHMORE_KEY_SIZE]; /* Ed25519: it signs receipts */
};

enum rushmore_status rushmore_get_identity(struct rushmore_identity *identity);

/* The strings are static. */
struct rushmore_counter {
	const char *name; /* such as "requests_refused" */
	const char *meaning;
	uint32_t value;
};

struct rushmore_counters {
	size_t count;
	struct rushmore_counter all[RUSHMORE_MAX_COUNTERS];
};

/* The secure world's counters. One that the firmware does not keep is 0. */
enum rushmore_status rushmore_get_counters(struct rushmore_counters *counters);

struct rushmore_attestation {
	enum rushmore_status
		reason; /* why it has no session; OK if it has one */
	unsigned long address; /* where the cause lay, or 0 */
	/* Its memory and registers are the secure world's. So are a forked child's. */
	bool shielded;
	/* The last system call that the shield refused it as unlisted, or 0. */
	unsigned long unlisted_call;
	/* Which ioctl(), fcntl(), prctl() or futex() that was, or clone()'s flags. */
	unsigned long unlisted_request;
};

/*
 * Whether a process is attested. It fails with E_FILE, and errno is ENOENT if
 * there is no such process, or ENOTSUP if this kernel attests nothing.
 */
enum rushmore_status
rushmore_get_attestation(pid_t pid, struct rushmore_attestation *attestation);

#define RUSHMORE_REFUSALS_SIZE 2048

/*
 * What the shield has refused a shielded process, such as a write or a library:
 * a line for each, with what would allow it. It needs the right to trace that
 * process, and fails with E_FILE.
 */
enum rushmore_status rushmore_get_refusals(pid_t pid,
					   char text[RUSHMORE_REFUSALS_SIZE]);

/*
 * Stores a list from `rushmore revoke`, or a keyring from `rushmore keys`, in the secure
 * world's flash, and puts it in force, on running apps too. `card` is not used.
 *
 * One that is refused changes nothing: E_BAD_POLICY, E_BAD_SIGNATURE, E_KEY_EXPIRED,
 * E_STALE_POLICY, E_TOO_OFTEN, E_FLASH, or E_NOT_ATTESTED from the unauthenticated firmware.
 */
enum rushmore_status rushmore_update_revocations(const void *list, size_t size,
						 const char *card);

/*
 * Moves into the flash the list that release 0.1 kept on the card with that device node,
 * unless a newer one is there. The card holds two copies. If one is refused, the other is
 * still used, and the call returns the refusal. After E_FILE, errno is EMEDIUMTYPE if the
 * card has no such store.
 */
enum rushmore_status rushmore_restore_revocations(const char *card);

#define RUSHMORE_REPORT_SIZE 200

struct rushmore_report {
	uint8_t image_hash
		[32]; /* the SHA-256 of boot.fit, or zeros if U-Boot did not say */
	uint32_t image_version;
	uint32_t image_floor; /* no lower version boots */
	uint32_t keyring_serial;
	uint32_t clock; /* seconds since 1970; it is at least this late */
	uint64_t list_serial;
	bool is_release, is_closed, is_on_trial, is_in_second_slot;
	/* All of that and the nonce, as the device signed it. */
	uint8_t signed_bytes[RUSHMORE_REPORT_SIZE];
};

/* The nonce may be NULL. */
enum rushmore_status rushmore_get_report(const uint8_t nonce[32],
					 struct rushmore_report *report);

/* Says that the running image has proved good. No older one ever boots again. */
enum rushmore_status rushmore_keep_image(void);

#define RUSHMORE_MAX_IMAGE_SIZE (127 << 20)

/*
 * Writes a boot.fit to the slot that is not running, of the card with that device node.
 * U-Boot checks it at the next reset. E_BAD_IMAGE, E_TOO_OLD, E_ON_TRIAL, or E_FILE, when
 * errno is ENOSPC if the card is too small or its data partition reaches that slot.
 */
enum rushmore_status rushmore_install_image(const void *image, size_t size,
					    const char *card);
/* The version of the image in that slot, or 0. E_FILE. */
enum rushmore_status rushmore_get_other_image(const char *card,
					      uint32_t *version);

#define RUSHMORE_MAX_MODULES 32
/* Every signed module is shorter than this. */
#define RUSHMORE_MAX_MODULE_SIZE 0x410000

/*
 * Loads a module from `rushmore sign-module`, until the next reset. It takes the place of
 * one of the same name, unless that one's version is higher: E_TOO_OLD. E_BAD_MODULE,
 * E_BAD_SIGNATURE, E_MODULE_CHANGED, E_MODULE_ELSEWHERE, E_REVOKED, E_MODULES_FULL.
 */
enum rushmore_status rushmore_load_module(const void *module, size_t size);

/*
 * Ends every instance of a module, during a call too. A pinned module takes only the
 * second, with a request from `rushmore sign-unload`. E_NO_SERVICE, E_MODULE_PINNED.
 */
enum rushmore_status rushmore_unload_module(const char *name);
enum rushmore_status rushmore_unload_by_request(const void *request,
						size_t size);

/* The name that a signed module or a request to unload one claims, or an empty one. */
void rushmore_name_of_module(const void *bytes, size_t size, char name[32]);

struct rushmore_loaded_modules {
	size_t count;
	struct rushmore_loaded_module {
		char name[32];
		uint8_t hash[32];
		uint32_t version;
		bool draws, reads, callable, pinned;
	} all[RUSHMORE_MAX_MODULES];
};

enum rushmore_status
rushmore_get_modules(struct rushmore_loaded_modules *modules);

#ifdef __cplusplus
}
#endif

#endif
