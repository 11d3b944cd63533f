/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CHALLENGE_ANSWER_H
#define CHALLENGE_ANSWER_H

#include "challenge.h"

/* Linux can forge one. Whoever relies on a verdict asks the service. */
enum verdict {
	ACCEPTED,
	WRONG,
	LOCKED,
	EXPIRED,
	FAILED,
};

extern const char *const verdict_names[];

struct outcome {
	enum verdict verdict;
	char detail[256];
};

struct outcome post_answer(const char *url, const struct challenge *challenge);
struct outcome failure(enum rushmore_status status);

#endif
