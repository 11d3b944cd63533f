// SPDX-License-Identifier: BSD-2-Clause
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../ui/usage.h"
#include "viewer.h"

#define USUAL_IDLE_SECONDS 300
#define MOST_IDLE_SECONDS 3600

static const char usage[] =
	"usage: rushmore-view [--idle SECONDS] FILE\n"
	"       rushmore-view [--idle SECONDS] --from URL [ITEM]\n\n"
	"Shows a sealed study, or the worklist of what the service has granted to this device.\n"
	"The screen clears after --idle seconds with no touch: 1 to 3600, and by default 300.\n"
	"It is not a certified medical device.\n";

void go_to(const struct viewer *viewer, const char *item, enum pause pause)
{
	char idle[32], resume[32];
	const char *words[8] = { "rushmore-view", idle, resume };
	size_t count = 3;

	snprintf(idle, sizeof(idle), "--idle=%d", viewer->idle_seconds);
	snprintf(resume, sizeof(resume), "--resume=%d", pause);
	if (viewer->url) {
		words[count++] = "--from";
		words[count++] = viewer->url;
	}
	words[count++] = "--";
	words[count] = viewer->url ? item : viewer->item;
	/* Whoever has cleared the overlay wants it to stay clear. */
	check(rushmore_sync(viewer->window.rm), "the panel");
	rushmore_disconnect(viewer->window.rm);
	execv("/proc/self/exe", (char **)words);
	err(EXIT_FAILURE, "cannot start again");
}

void give_up(const struct viewer *viewer, enum rushmore_status status)
{
	const char *what = viewer->item ?: "the worklist";

	/* Until something has been shown, it was started by a script, which wants a status. */
	if (!viewer->was_picked && !viewer->window.surface)
		check(status, what);
	warnx("%s: %s: %s", what, rushmore_status_name(status),
	      explain(status));
	go_to(viewer, NULL, FAILED);
}

void announce(struct viewer *viewer)
{
	check(rushmore_sync(viewer->window.rm), "no flip");
	puts(viewer->pause ? "cleared" : viewer->item ? "shown" : "listed");
}

static void rest(struct viewer *viewer)
{
	static const char *const headlines[PAUSES] = {
		[IDLE] = "The screen was cleared",
		[ENDED] = "Access has ended",
		[FAILED] = "That could not be shown",
	};
	struct window *window = &viewer->window;

	fill(&window->draft, WHOLE_PANEL, NIGHT);
	draw_notice(&window->draft, inset(WHOLE_PANEL, 200), ICON_LOCK,
		    viewer->pause == IDLE ? TEAL : AMBER,
		    headlines[viewer->pause],
		    viewer->url ? "Touch to see the worklist." :
				  "Touch to open the study again.");
	window_present(window, WHOLE_PANEL);
	announce(viewer);
	while (!window_wait(window, -1, 1) || !is_clicked(window, WHOLE_PANEL))
		check(rushmore_sync(window->rm), "the panel");
	viewer->pause = NO_PAUSE;
}

static int number_within(const char *option, int least, int most)
{
	char *end;
	const long number = strtol(optarg, &end, 10);

	if (end == optarg || *end || number < least || number > most)
		errx(EXIT_USAGE, "--%s is from %d to %d, not '%s'", option,
		     least, most, optarg);
	return (int)number;
}

static void parse_options(struct viewer *viewer, int argc, char **argv)
{
	static const struct option known[] = {
		{ "from", required_argument, NULL, 'f' },
		{ "idle", required_argument, NULL, 'i' },
		{ "resume", required_argument, NULL, 'r' }, /* from go_to() */
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int letter;

	while ((letter = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		viewer->was_picked |= letter == 'r';
		if (letter == 'f')
			viewer->url = optarg;
		else if (letter == 'i')
			viewer->idle_seconds =
				number_within("idle", 1, MOST_IDLE_SECONDS);
		else if (letter == 'r')
			viewer->pause = number_within("resume", 0, PAUSES - 1);
		else
			exit_with_usage(usage, letter == 'h');
	}
	viewer->item = argv[optind];
	if (argc > optind + 1 || (!viewer->url && !viewer->item))
		exit_with_usage(usage, false);
}

int main(int argc, char **argv)
{
	static struct viewer viewer = { .idle_seconds = USUAL_IDLE_SECONDS };

	parse_options(&viewer, argc, argv);
	window_open_bare(&viewer.window);
	if (viewer.pause)
		rest(&viewer);
	if (viewer.item)
		read_item(&viewer);
	show_worklist(&viewer);
}
