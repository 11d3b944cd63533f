// SPDX-License-Identifier: BSD-2-Clause
#include "answer.h"

#include <rushmore/service.h>
#include <stdio.h>
#include <string.h>

const char *const verdict_names[] = {
	[ACCEPTED] = "accepted", "wrong", "locked", "expired", "failed"
};

struct outcome failure(enum rushmore_status status)
{
	struct outcome outcome = { .verdict = status == RUSHMORE_E_EXPIRED ?
						      EXPIRED :
						      FAILED };

	/* Those words came by way of Linux, and will be on the overlay. */
	snprintf(outcome.detail, sizeof(outcome.detail), "%s%s",
		 *rushmore_service_error() ? "Unverified: " : "",
		 explain(status));
	return outcome;
}

/* The message is a count and the cells. The reply is a verdict and the tries that are left. */
struct outcome send_answer(const struct challenge *challenge)
{
	uint8_t message[1 + MAX_POSITIONS] = { challenge->count },
			    reply[RUSHMORE_MESSAGE_SIZE];
	struct outcome outcome = { 0 };
	enum rushmore_status status;

	for (size_t i = 0; i < challenge->count; i++)
		message[1 + i] = challenge->positions[i];
	status = rushmore_tell(challenge->content, message, sizeof(message),
			       reply);
	explicit_bzero(message, sizeof(message));
	if (status || reply[0] < ACCEPTED || reply[0] >= FAILED)
		return failure(status ?: RUSHMORE_E_BAD_HANDSHAKE);
	outcome.verdict = reply[0];
	if (outcome.verdict == WRONG)
		snprintf(outcome.detail, sizeof(outcome.detail),
			 "That was not right. %d %s left.", reply[1],
			 reply[1] == 1 ? "try" : "tries");
	return outcome;
}
