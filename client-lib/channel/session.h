/* SPDX-License-Identifier: BSD-2-Clause */
/* The process's one session, and the counters that it hands out. */
#ifndef RUSHMORE_CHANNEL_SESSION_H
#define RUSHMORE_CHANNEL_SESSION_H

#include <rushmore/status.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "transport.h"

#define RM_LAST_REASON 19

enum rm_session_kind {
	RM_SESSION_NONE,
	RM_SESSION_ATTESTED,
	RM_SESSION_ANONYMOUS,
};

struct rm_session {
	enum rm_session_kind kind;
	uint32_t id;
};

/* A counter in flight. */
struct rm_ticket {
	uint64_t counter;
	TAILQ_ENTRY(rm_ticket) link;
};

/* Call this first. After it, rm_session_forks() rises in each forked child. */
enum rushmore_status rm_session_watch_forks(void);
unsigned int rm_session_forks(void);

/* Gives the process's session, and gets one first if need be. */
enum rushmore_status rm_session_join(struct rm_session *session);

static inline bool rm_session_is_reason(uint32_t status)
{
	return status >= RUSHMORE_E_NOT_ATTESTED && status <= RM_LAST_REASON;
}

/* Why this process has no session. Never RUSHMORE_OK. */
static inline enum rushmore_status rm_session_reason(void)
{
	uint32_t reason = rm_transport_attestation();

	return rm_session_is_reason(reason) ? reason : RUSHMORE_E_NOT_ATTESTED;
}

/*
 * Waits while a new counter would push one that is in flight out of the replay
 * window. So return each ticket as soon as its request has been answered.
 */
enum rushmore_status rm_session_take_counter(struct rm_ticket *ticket);
void rm_session_return_counter(struct rm_ticket *ticket);

#endif
