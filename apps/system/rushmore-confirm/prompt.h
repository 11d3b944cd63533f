/* SPDX-License-Identifier: BSD-2-Clause */
/* The prompt covers the panel, so that Linux can put no words of its own beside it. */
#ifndef CONFIRM_PROMPT_H
#define CONFIRM_PROMPT_H

#include <rushmore/confirm.h>

#include "../../ui/controls.h"

/* Fills in the choice and the time shown. The deadline is as seconds_now() counts. */
void put_prompt(struct window *window, const char *text, double deadline,
		struct confirm_answer *answer);

/* For a moment. `failure` is NULL if the service counted the answer. */
void show_outcome(struct window *window, enum confirm_choice choice,
		  const char *failure);

#endif
