/* SPDX-License-Identifier: BSD-2-Clause */
/* The process's one session, and the counters that it hands out. */
#ifndef RUSHMORE__CHANNEL_SESSION_H
#define RUSHMORE__CHANNEL_SESSION_H

#include <rushmore/status.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "transport.h"

#define RUSHMORE__LAST_REASON 19

enum rushmore__session_kind {
	RUSHMORE__SESSION_NONE,
	RUSHMORE__SESSION_ATTESTED,
	RUSHMORE__SESSION_ANONYMOUS,
};

struct rushmore__session {
	enum rushmore__session_kind kind;
	uint32_t id;
};

/* A counter in flight. */
struct rushmore__ticket {
	uint64_t counter;
	TAILQ_ENTRY(rushmore__ticket) link;
};

/* Call this first. After it, the count of forks rises in each forked child. */
enum rushmore_status rushmore__session_watch_forks(void);
unsigned int rushmore__session_forks(void);

/* Gives the process's session, and gets one first if need be. */
enum rushmore_status rushmore__session_join(struct rushmore__session *session);

static inline bool rushmore__session_is_reason(uint32_t status)
{
	return status >= RUSHMORE_E_NOT_ATTESTED &&
	       status <= RUSHMORE__LAST_REASON;
}

/* Why this process has no session. Never RUSHMORE_OK. */
static inline enum rushmore_status rushmore__session_reason(void)
{
	uint32_t reason = rushmore__transport_attestation();

	return rushmore__session_is_reason(reason) ? reason :
						     RUSHMORE_E_NOT_ATTESTED;
}

/*
 * Waits while a new counter would push one that is in flight out of the replay
 * window. So return each ticket as soon as its request has been answered.
 */
enum rushmore_status
rushmore__session_take_counter(struct rushmore__ticket *ticket);
void rushmore__session_return_counter(struct rushmore__ticket *ticket);

#endif
