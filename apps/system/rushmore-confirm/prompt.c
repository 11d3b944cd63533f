// SPDX-License-Identifier: BSD-2-Clause
#include "prompt.h"

#include <math.h>
#include <rushmore/text.h>
#include <stdio.h>

#define MOMENT (CONFIRM_MOMENT_MS / 1000.0)
#define LARGEST_TYPE 56
#define OUTCOME_SECONDS 2

#define SHEET ((struct box){ 120, 120, 1040, 624 })
#define FOOT ((struct box){ 176, 560, CONFIRM_BOX_WIDTH, 160 })
#define DECLINE ((struct box){ 176, 624, 440, 80 })
#define APPROVE ((struct box){ 664, 624, 440, 80 })

struct prompt {
	struct window *window;
	double shown_at, deadline;
};

static bool paint_text(struct window *window, const char *text)
{
	const struct rushmore_paragraph paragraph = {
		{ FOOT.x, 190, CONFIRM_BOX_WIDTH, CONFIRM_BOX_HEIGHT },
		INK & 0xffffff,
		RUSHMORE_LEFT,
		LARGEST_TYPE,
		CONFIRM_SMALLEST_TYPE
	};

	draw_card(window, SHEET, CARD);
	draw_text(&window->draft, (struct box){ FOOT.x, 150, FOOT.width, 28 },
		  (struct type){ &font_strong, TEAL, LEFT }, "Please confirm");
	return !rushmore_paint_paragraph(window->draft.pixels[0], WIDTH, HEIGHT,
					 &paragraph, text);
}

static void draw_foot(const struct prompt *prompt)
{
	struct window *window = prompt->window;
	const struct box line = { FOOT.x, FOOT.y + 14, FOOT.width, 32 };
	const int left = (int)ceil(fmax(prompt->deadline - seconds_now(), 0));
	const bool is_ready = seconds_now() >= prompt->shown_at + MOMENT;

	fill(&window->draft, FOOT, CARD);
	draw_text(&window->draft, line,
		  (struct type){ &font_body, DIM_INK, LEFT },
		  "Answer only while the secure light beside the panel is on.");
	draw_text(&window->draft, line,
		  (struct type){ &font_body, DIM_INK, RIGHT }, "%d:%02d left",
		  left / 60, left % 60);
	draw_button(window, DECLINE, is_ready ? PLAIN : DISABLED, "Decline");
	draw_button(window, APPROVE, is_ready ? PRIMARY : DISABLED, "Approve");
}

/* How long the whole prompt had been in view when the finger landed, and it still is. */
static double seconds_in_view(const struct prompt *prompt)
{
	const struct window *window = prompt->window;

	return fmin((double)window->landing.time_ns / 1e9 - prompt->shown_at,
		    fmin(window->landing.steady_ms, window->touch.steady_ms) /
			    1000);
}

static enum confirm_choice take_touch(const struct prompt *prompt)
{
	const struct window *window = prompt->window;
	const enum confirm_choice choice =
		is_clicked(window, APPROVE) ? CONFIRM_APPROVED :
		is_clicked(window, DECLINE) ? CONFIRM_DECLINED :
					      0;

	if (!choice || seconds_in_view(prompt) >= MOMENT)
		return choice;
	puts("ignored");
	return 0;
}

void put_prompt(struct window *window, const char *text, double deadline,
		struct confirm_answer *answer)
{
	struct prompt prompt = { window, .shown_at = INFINITY,
				 .deadline = deadline };

	answer->choice = paint_text(window, text) ? 0 : CONFIRM_UNSHOWABLE;
	if (answer->choice)
		return;
	draw_foot(&prompt);
	window_present(window, SHEET);
	check(rushmore_sync(window->rm), "the prompt");
	prompt.shown_at = seconds_now();
	puts("shown");
	while (!answer->choice && seconds_now() < deadline) {
		const double unready = prompt.shown_at + MOMENT - seconds_now();

		if (window_wait(window, -1,
				unready > 0 ?
					unready :
					fmod(deadline - seconds_now(), 1)))
			answer->choice = take_touch(&prompt);
		draw_foot(&prompt);
		window_present(window, FOOT);
	}
	answer->shown_ms = answer->choice ?
				   (uint32_t)(1000 * seconds_in_view(&prompt)) :
				   0;
	answer->choice = answer->choice ?: CONFIRM_TIMED_OUT;
}

void show_outcome(struct window *window, enum confirm_choice choice,
		  const char *failure)
{
	const struct box notice = { 136, 240, 1008, 340 };

	if (choice == CONFIRM_UNSHOWABLE)
		return;
	draw_card(window, SHEET, CARD);
	if (choice == CONFIRM_TIMED_OUT)
		draw_notice(&window->draft, notice, ICON_MINUS, AMBER,
			    "Time ran out", "Nothing was approved.");
	else if (failure)
		draw_notice(&window->draft, notice, ICON_CROSS, CORAL,
			    "Your answer may not have counted", failure);
	else if (choice == CONFIRM_APPROVED)
		draw_notice(&window->draft, notice, ICON_TICK, TEAL, "Approved",
			    "The service has your answer.");
	else
		draw_notice(&window->draft, notice, ICON_CROSS, DIM_INK,
			    "Declined", "The service has your answer.");
	window_present(window, SHEET);
	puts("answered");
	for (const double end = seconds_now() + OUTCOME_SECONDS;
	     seconds_now() < end;)
		window_wait(window, -1, end - seconds_now());
}
