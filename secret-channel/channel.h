/* SPDX-License-Identifier: BSD-2-Clause */
/* The channel's yielding side. Call these without the lock. */
#ifndef CH_CHANNEL_H
#define CH_CHANNEL_H

#include <abi/manifest.h>
#include <channel/caller.h>
#include <hal/crypto.h>
#include <monitor/process.h>

#ifdef CFG_RM_GUARD
#define CH_AUTHENTICATED true
#else
#define CH_AUTHENTICATED false
#endif

#define CH_WINDOW_WORDS (2 * RM_WIRE_WINDOW / 32)

_Static_assert(MON_PROCESSES == RM_MAX_CALLERS, "each process can call");

/* A buffer of the normal world's, which may change while it is read. */
struct ch_shared {
	void *bytes;
	size_t size;
};

/* A signed app whose pages have all been checked, and are kept. */
struct ch_app {
	struct rm_manifest *manifest; /* with its hashes and signature */
	size_t manifest_size;
	struct tr_voucher voucher; /* whose digest is its measurement */
	uint32_t pages;
	bool shielded;
	im_copy_t *copies; /* or, if it is shielded, pages of the shield's */
	uint32_t last_launch;
	/* Under the lock. It may be evicted while this is 0. */
	unsigned int sessions;
};

struct ch_window {
	uint64_t highest;
	uint32_t seen[CH_WINDOW_WORDS];
};

/* What the channel adds to one of the monitor's processes, under the lock. */
struct ch_session {
	struct mon_process *process; /* NULL in a free entry */
	struct rm_caller caller;
	struct ch_app *app;
	struct ch_window window, runtimes_window;
	unsigned int calls_running;
	bool is_released; /* by the handler */
};

/* session.c. Each session is in the slot of its process. */
extern struct ch_session ch_sessions[MON_PROCESSES];

struct ch_session *ch_session_reserve(void);
/* The caller of these two holds the lock. The first may give NULL. */
struct ch_session *ch_session_find(uint32_t id);
void ch_session_abandon(struct ch_session *session);
enum rushmore_status ch_open_anonymous(uint32_t *id);
void ch_close_anonymous(uint32_t id);
void ch_reap(void);
void ch_read_counters(struct rm_counters *counters);

/* request.c */
enum rushmore_status ch_request(struct ch_shared message,
				struct ch_shared payload);

/* window.c: accepts a counter once. The caller holds the lock. */
bool ch_window_accept(struct ch_window *window, uint64_t counter);

/*
 * app.c, for one launch at a time. Takes over `manifest`, which is sound and
 * on the heap. `address` is that of a page at fault, as it was linked.
 */
enum rushmore_status ch_app_load(struct rm_manifest *manifest, size_t size,
				 const struct rm_launch_plan *plan,
				 const volatile uint32_t *frames,
				 struct ch_app **app, uint32_t *address);

/* launch.c. `result` is the session, or the address of a page at fault. */
enum rushmore_status ch_launch(struct ch_shared manifest,
			       struct ch_shared frames, uint32_t load_bias,
			       uint32_t *result);
/* Takes what RM_PTA_SET_POLICY does, and ends each session that it no longer allows. */
enum rushmore_status ch_policy_set(struct ch_shared object);

static inline const uint8_t *ch_page_hash(const struct ch_app *app,
					  uint32_t page)
{
	return (const uint8_t *)(app->manifest + 1) + page * HAL_SHA256_SIZE;
}

#endif
