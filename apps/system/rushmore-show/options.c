// SPDX-License-Identifier: BSD-2-Clause
#include "options.h"

#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static const char usage[] =
	"usage: rushmore-show FILE... [OPTION]...\n"
	"       rushmore-show --from URL ITEM... [OPTION]...\n"
	"Shows sealed files on the secure overlay, prints \"shown\", and holds until killed.\n"
	"Several files make a grid. Animations loop.\n"
	"\n"
	"  --from URL         get items from a service, such as http://10.0.2.2:8700, send\n"
	"                     their receipts, and print \"expired\" and exit when all have ended\n"
	"  --at X,Y           the top left corner (default: centred); repeat it for each file\n"
	"  --hold SECONDS     exit after this long\n"
	"  --zoom N           1 to 16\n"
	"  --rotate DEGREES   90, 180 or 270, clockwise\n"
	"  --mirror, --invert, --grey\n"
	"  --window LOW,HIGH  the values to show as black and as white, such as -160,240 in HU\n"
	"  --frame N          show this frame, from 0, and do not play\n"
	"  --fps N            play at this rate, not the file's own\n"
	"  --once             stop on the last frame\n"
	"  --stats            after --hold, print each file's shown and dropped frames\n";

static const struct option known[] = {
	{ "from", required_argument, NULL, 'F' },
	{ "at", required_argument, NULL, 'a' },
	{ "hold", required_argument, NULL, 'H' },
	{ "zoom", required_argument, NULL, 'z' },
	{ "rotate", required_argument, NULL, 'r' },
	{ "mirror", no_argument, NULL, 'm' },
	{ "invert", no_argument, NULL, 'i' },
	{ "grey", no_argument, NULL, 'g' },
	{ "window", required_argument, NULL, 'w' },
	{ "frame", required_argument, NULL, 'n' },
	{ "fps", required_argument, NULL, 'f' },
	{ "once", no_argument, NULL, 'o' },
	{ "stats", no_argument, NULL, 's' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

/* Reads a whole number and the character that must follow it. */
static bool scan(const char **text, char follower, long lowest, int *value)
{
	char *end;
	long long number = strtoll(*text, &end, 10);

	if (end == *text || *end != follower || number < lowest ||
	    number > INT_MAX)
		return false;
	*value = (int)number;
	*text = end + 1;
	return true;
}

static unsigned int whole(const char *name, long lowest)
{
	const char *text = optarg;
	int value;

	if (!scan(&text, '\0', lowest, &value))
		errx(EXIT_USAGE, "--%s needs a whole number from %ld, not '%s'",
		     name, lowest, optarg);
	return (unsigned int)value;
}

static struct point pair(const char *name)
{
	const char *text = optarg;
	struct point point;

	if (!scan(&text, ',', -INT_MAX, &point.x) ||
	    !scan(&text, '\0', -INT_MAX, &point.y))
		errx(EXIT_USAGE,
		     "--%s needs two whole numbers such as 10,200, not '%s'",
		     name, optarg);
	return point;
}

static double real(const char *name, double lowest, double highest)
{
	char *end;
	double value = strtod(optarg, &end);

	if (end == optarg || *end || !(value >= lowest && value <= highest))
		errx(EXIT_USAGE,
		     "--%s needs a number from %g to %.0f, not '%s'", name,
		     lowest, highest, optarg);
	return value;
}

static bool take_view_option(struct rushmore_view *view, int option)
{
	switch (option) {
	case 'z':
		view->zoom = whole("zoom", 1);
		return true;
	case 'r':
		view->rotation = whole("rotate", 0);
		return true;
	case 'm':
		return view->mirror = true;
	case 'i':
		return view->invert = true;
	case 'g':
		return view->grey = true;
	default:
		return false;
	}
}

static void take_window(struct options *options)
{
	char *comma, *end = NULL;

	options->window_low = strtod(optarg, &comma);
	if (comma != optarg && *comma == ',')
		options->window_high = strtod(comma + 1, &end);
	if (!end || end == comma + 1 || *end ||
	    !isfinite(options->window_high - options->window_low))
		errx(EXIT_USAGE,
		     "--window needs two numbers such as 10,200, not '%s'",
		     optarg);
	options->has_window = options->window_low || options->window_high;
}

static void take_option(struct options *options, int option)
{
	switch (option) {
	case 'a':
		if (options->at_count == MAX_FILES)
			errx(EXIT_USAGE,
			     "give --at at most once for each file");
		options->at[options->at_count++] = pair("at");
		break;
	case 'w':
		take_window(options);
		break;
	case 'F':
		options->from = optarg;
		break;
	case 'H':
		options->hold_seconds = real("hold", 0, INT_MAX);
		break;
	case 'n':
		options->frame = whole("frame", 0);
		options->has_frame = true;
		break;
	case 'f':
		options->fps = real("fps", 0.001, 1000);
		break;
	case 'o':
		options->once = true;
		break;
	case 's':
		options->stats = true;
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	default:
		/* If it is unknown, getopt has said so. */
		if (!take_view_option(&options->view, option))
			exit(EXIT_USAGE);
	}
}

void parse_options(struct options *options, int argc, char **argv)
{
	int option;

	*options = (struct options){ .hold_seconds = -1 };
	while ((option = getopt_long(argc, argv, "h", known, NULL)) != -1)
		take_option(options, option);
	options->files = argv + optind;
	options->file_count = (size_t)(argc - optind);
	if (!options->file_count || options->file_count > MAX_FILES)
		errx(EXIT_USAGE,
		     "give from 1 to %d sealed files or items; see --help",
		     MAX_FILES);
	if (options->at_count > options->file_count)
		errx(EXIT_USAGE, "give --at at most once for each file");
}
