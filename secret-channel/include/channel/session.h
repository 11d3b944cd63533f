/* SPDX-License-Identifier: BSD-2-Clause */
/* Sessions, as the monitor sees them. Everything here needs the lock. */
#ifndef CHANNEL_SESSION_H
#define CHANNEL_SESSION_H

#include <channel/counters.h>
#include <channel/wire.h>
#include <display/core.h>
#include <integrity/code.h>

#define CH_SESSIONS RM_MAX_CALLERS
/* An id is never 0, and leaves the monitor room for a thread's number. */
#define CH_SESSION_ID_BITS 24
#define CH_WINDOW_WORDS (2 * RM_WIRE_WINDOW / 32)

_Static_assert(CH_SESSIONS <= IM_KEY_PAGES, "each session has a key page");

enum ch_state {
	CH_FREE,
	/* A launch is filling it in. */
	CH_RESERVED,
	/* The app is measured, and the monitor has not yet locked its space. */
	CH_READY,
	CH_LIVE,
	/* The key is gone. It is free once it is wiped and no longer held. */
	CH_ENDED,
};

enum ch_key {
	CH_MAC_KEY,
	CH_TEA_KEY,
	CH_KEYS
};

struct ch_window {
	uint64_t highest;
	uint32_t seen[CH_WINDOW_WORDS];
};

struct ch_session {
	uint32_t id;
	enum ch_state state;
	enum rushmore_status end_reason;
	uint32_t end_address;
	/* Its owner, the kernel or a TEE session, has yet to let go of it. */
	bool held;
	bool pixels_wiped;
	unsigned int calls_running;

	struct rm_caller caller;
	struct ch_app *app;
	uint32_t entry, gate;
	struct im_image image;

	struct ch_secrets {
		uint32_t mac_key[RM_GATE_KEY_SIZE / sizeof(uint32_t)];
		uint32_t register_shares[CH_KEYS]
					[RM_GATE_KEY_SIZE / sizeof(uint32_t)];
	} secrets;
	struct ch_window window;
};

extern struct rm_counters ch_counters;

/* NULL unless the id is that of a session that is ready, live or ended. */
struct ch_session *ch_session_find(uint32_t id);

/* Destroys the keys. Only the first reason is kept. */
void ch_session_end(struct ch_session *session, enum rushmore_status reason,
		    uint32_t address);

/* MODE=rehash only: hashes the app's code and read-only pages again. */
bool ch_session_rehash(const struct ch_session *session);

#endif
