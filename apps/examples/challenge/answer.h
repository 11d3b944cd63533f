/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef CHALLENGE_ANSWER_H
#define CHALLENGE_ANSWER_H

#include "challenge.h"

/* As the service numbers them. Linux can bring about only the last two. */
enum verdict {
	ACCEPTED = 1,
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

struct outcome send_answer(const struct challenge *challenge);
struct outcome failure(enum rushmore_status status);

#endif
