/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The processes that the monitor knows. A higher part measures an app and fills
 * one in; the monitor then runs it, and ends it. Everything here needs the lock.
 */
#ifndef MONITOR_PROCESS_H
#define MONITOR_PROCESS_H

#include <abi/counters.h>
#include <abi/gate.h>
#include <abi/touch.h>
#include <integrity/code.h>
#include <monitor/shield.h>
#include <rushmore/status.h>

#define MON_PROCESSES 16
/* An id is never 0, and leaves room in a word for a thread's number. */
#define MON_ID_BITS 24

_Static_assert(MON_PROCESSES <= IM_KEY_PAGES, "each process has a key page");

enum mon_state {
	MON_FREE,
	/* A launch is filling it in. */
	MON_RESERVED,
	/* The app is measured, and the monitor has not yet locked its space. */
	MON_READY,
	MON_LIVE,
	/* The keys are gone. Whoever reserved it frees it, once it is not held. */
	MON_ENDED,
};

enum mon_key {
	MON_MAC_KEY,
	MON_TEA_KEY,
	MON_KEYS
};

struct mon_touches {
	struct rm_touch ring[128];
	uint32_t read, written;
	uint32_t fingers; /* a bit for each that it has seen go down */
};

struct mon_process {
	uint32_t id; /* which Linux and the app know as their session's */
	unsigned int slot;
	enum mon_state state;
	enum rushmore_status end_reason;
	uint32_t end_address;
	/* Its owner, the kernel or a TEE session, has yet to let go of it. */
	bool is_held;

	uint32_t entry, gate;
	uint32_t file_list; /* its address, or 0 */
	/* If it is shielded, the copies are pages of the shield's, data included. */
	struct im_image image;
	bool shielded;
	uint32_t shield; /* its space's id, once it is live */
	mon_page_t key_page, start_page;
	/* If it is shielded: at its end, and then until Linux may hear of that. */
	void (*withdraw)(unsigned int slot);
	bool (*is_withdrawing)(unsigned int slot);
	struct mon_touches touches;
	/* For MODE=rehash: all of the app's copies, and the hash of each. */
	const im_copy_t *copies;
	const uint8_t *hashes;

	struct mon_secrets {
		uint32_t mac_key[RM_GATE_KEY_SIZE / sizeof(uint32_t)];
		uint32_t register_shares[MON_KEYS]
					[RM_GATE_KEY_SIZE / sizeof(uint32_t)];
	} secrets;
};

extern struct mon_process mon_processes[MON_PROCESSES];
/* Higher parts count in it too. */
extern struct rm_counters mon_counters;

/* It comes back held. NULL if none is free. */
struct mon_process *mon_reserve_process(void);
/* NULL unless the id is that of a process that is ready, live or ended. */
struct mon_process *mon_find_process(uint32_t id);
/* Destroys the keys. Only the first reason is kept. */
void mon_end_process(struct mon_process *process, enum rushmore_status reason,
		     uint32_t address);
void mon_free_process(struct mon_process *process);

/* To each slot that has a bit, if it is live and shielded. The next bit is Linux's. */
void mon_post_touch(uint32_t listeners, const struct rm_touch *touch);

#endif
