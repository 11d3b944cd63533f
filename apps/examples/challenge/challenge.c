// SPDX-License-Identifier: BSD-2-Clause
#include <err.h>
#include <getopt.h>
#include <math.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../ui/usage.h"
#include "answer.h"

/* The service takes no later answer, however long the grant is. */
#define ANSWER_SECONDS 120

#define SHEET ((struct box){ 120, 120, 1040, 624 })
#define INSIDE_SHEET inset(SHEET, CARD_RADIUS)
#define CLOCK ((struct box){ 176, 650, 356, 46 })
#define NOTICE ((struct box){ 136, 220, 1008, 340 })
#define AGAIN_BUTTON ((struct box){ 540, 572, 200, 52 })

struct session {
	const struct challenge_kind *kind;
	const char *url, *user;
	bool once;
	struct challenge challenge;
	struct outcome last;
	double lifetime, deadline;
};

static void parse_options(struct session *session, int argc, char **argv)
{
	static const struct option known[] = {
		{ "from", required_argument, NULL, 'f' },
		{ "once", no_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int letter;

	while ((letter = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		if (letter == 'f')
			session->url = optarg;
		else if (letter == 'o')
			session->once = true;
		else
			exit_with_usage(session->kind->usage, letter == 'h');
	}
	if (!session->url || optind != argc - 1)
		exit_with_usage(session->kind->usage, false);
	session->user = argv[optind];
}

static struct box in_column(int y, int height)
{
	return (struct box){ ENTRY.x, y, ENTRY.width, height };
}

static void draw_clock(struct session *session)
{
	struct canvas *canvas = &session->challenge.window.draft;
	double left = fmax(session->deadline - seconds_now(), 0);
	struct box bar = in_column(CLOCK.y + CLOCK.height - 4, 4);
	int seconds = (int)ceil(left);

	fill(canvas, CLOCK, CARD);
	draw_text(canvas, in_column(CLOCK.y, 36),
		  (struct type){ &font_small, DIM_INK, LEFT },
		  "Expires in %d:%02d", seconds / 60, seconds % 60);
	fill_rounded(canvas, bar, 2, RAISED);
	bar.width = (int)(bar.width * left / session->lifetime);
	fill_rounded(canvas, bar, 2, DIM_INK);
	window_present(&session->challenge.window, CLOCK);
}

static void draw_question(struct session *session)
{
	struct canvas *canvas = &session->challenge.window.draft;

	fill(canvas, INSIDE_SHEET, CARD);
	draw_text(canvas, in_column(176, 28),
		  (struct type){ &font_strong, TEAL, LEFT }, "Signing in as %s",
		  session->user);
	draw_text(canvas, in_column(212, 64),
		  (struct type){ &font_display, INK, LEFT }, "%s",
		  session->kind->prompt);
	draw_paragraph(canvas, in_column(288, 112),
		       (struct type){ &font_body, DIM_INK, LEFT },
		       session->kind->advice);
	if (session->last.verdict == WRONG)
		draw_text(canvas, in_column(576, 32),
			  (struct type){ &font_strong, CORAL, LEFT }, "%s",
			  session->last.detail);
	session->kind->draw(&session->challenge);
	draw_clock(session);
	window_present(&session->challenge.window, SHEET);
}

static enum rushmore_status fetch(struct session *session)
{
	const struct challenge_kind *kind = session->kind;
	struct challenge *challenge = &session->challenge;
	/* With room to spare, so that the library refuses one that is too long. */
	char item[2 * RUSHMORE_MAX_ITEM_ID];
	const struct rushmore_info *info;
	double start = seconds_now();
	enum rushmore_status status;

	snprintf(item, sizeof(item), "%s/%s", kind->name, session->user);
	status = rushmore_fetch(challenge->window.rm, session->url, item,
				&challenge->content);
	if (status)
		return status;
	session->deadline =
		fmin(start + ANSWER_SECONDS,
		     seconds_now() + rushmore_seconds_left(challenge->content));
	session->lifetime = session->deadline - start;
	info = rushmore_get_info(challenge->content);
	if (info->width != kind->width || info->height != kind->height ||
	    info->frame_count != kind->frame_count)
		return RUSHMORE_E_WRONG_KIND;
	return RUSHMORE_OK;
}

/* Returns false if the time ran out. */
static bool take_answer(struct session *session)
{
	struct challenge *challenge = &session->challenge;
	double left;

	while ((left = session->deadline - seconds_now()) > 0) {
		size_t before = challenge->count;

		if (!window_wait(&challenge->window, -1, fmod(left, 1))) {
			draw_clock(session);
			continue;
		}
		if (session->kind->touch(challenge))
			return true;
		draw_question(session);
		if (challenge->count != before)
			printf("entered %zu\n", challenge->count);
	}
	return false;
}

static struct outcome put_question(struct session *session)
{
	struct challenge *challenge = &session->challenge;
	enum rushmore_status status = fetch(session);

	if (status)
		return failure(status);
	draw_question(session);
	if ((status = session->kind->show(challenge)) ||
	    (status = rushmore_sync(challenge->window.rm)) ||
	    (status = rushmore_send_receipt(challenge->content)))
		return failure(status);

	/* What was touched until now was not aimed at this arrangement. */
	window_forget_touches(&challenge->window);
	puts("shown");
	if (!take_answer(session))
		return (struct outcome){ .verdict = EXPIRED };
	return send_answer(challenge);
}

static void clear_question(struct challenge *challenge)
{
	for (size_t i = 0; i < MAX_SURFACES; i++) {
		rushmore_remove(challenge->surfaces[i]);
		challenge->surfaces[i] = NULL;
	}
	rushmore_close(challenge->content);
	challenge->content = NULL;
	challenge->count = 0;
	explicit_bzero(challenge->positions, sizeof(challenge->positions));
}

static void draw_outcome(struct session *session)
{
	static const struct {
		enum icon icon;
		uint32_t colour;
		const char *headline, *detail;
	} notices[] = {
		[ACCEPTED] = { ICON_TICK, TEAL, "Signed in",
			       "The service has accepted your answer." },
		[WRONG] = { ICON_CROSS, CORAL, "Not signed in", NULL },
		[LOCKED] = { ICON_LOCK, CORAL, "Locked",
			     "There were too many wrong answers. Ask your administrator to unlock it." },
		[EXPIRED] = { ICON_MINUS, AMBER, "Time ran out",
			      "This did not count as a try." },
		[FAILED] = { ICON_CROSS, CORAL, "Cannot sign in", NULL },
	};
	struct window *window = &session->challenge.window;
	enum verdict verdict = session->last.verdict;
	const char *detail = notices[verdict].detail;

	fill(&window->draft, INSIDE_SHEET, CARD);
	draw_notice(&window->draft, NOTICE, notices[verdict].icon,
		    notices[verdict].colour, notices[verdict].headline,
		    detail ? detail : session->last.detail);
	if (!session->once)
		draw_button(window, AGAIN_BUTTON, PLAIN, "Start again");
	window_present(window, SHEET);
}

static void wait_to_start_again(struct session *session)
{
	struct window *window = &session->challenge.window;

	do {
		if (window_wait(window, -1, INFINITY))
			draw_outcome(session);
	} while (!is_clicked(window, AGAIN_BUTTON));
}

int run_challenges(const struct challenge_kind *kind, int argc, char **argv)
{
	struct session session = { .kind = kind };
	struct window *window = &session.challenge.window;

	parse_options(&session, argc, argv);
	window_open_secure(window, kind->icon, kind->title, "", -MAX_SURFACES);
	draw_card(window, SHEET, CARD);
	for (;;) {
		session.last = put_question(&session);
		clear_question(&session.challenge);
		draw_outcome(&session);
		if (session.last.verdict == FAILED)
			warnx("%s", session.last.detail);
		puts(verdict_names[session.last.verdict]);
		if (session.once)
			return session.last.verdict == ACCEPTED ? EXIT_SUCCESS :
								  EXIT_FAILURE;
		if (session.last.verdict != WRONG)
			wait_to_start_again(&session);
	}
}
