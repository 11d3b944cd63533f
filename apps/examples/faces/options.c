// SPDX-License-Identifier: BSD-2-Clause
#include "options.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../ui/usage.h"
#include "crowd.h"

#define LARGEST_CAMERA 100000

static const char usage[] =
	"usage: faces [OPTION]... TABLE [TRACK]\n"
	"       faces --check [OPTION]... [TRACK]\n"
	"\n"
	"Labels a detector's boxes with names from `rushmore seal-faces`.\n"
	"TRACK, or standard input, has a line of JSON for each frame:\n"
	"\n"
	"  {\"t\": 0.04, \"faces\": [{\"id\": 17, \"box\": [400, 180, 90, 110]}]}\n"
	"\n"
	"  --camera WxH  the size of the detector's picture; 1x1 for fractions\n"
	"                (default: 1280x664, the view's)\n"
	"  --corners     a box is [x1, y1, x2, y2], not [x, y, width, height]\n"
	"  --fps N       the pace of a file that has no times (default: 25)\n"
	"  --loop        play a file over and over\n"
	"  --check       print what each line means, and show nothing\n";

static void parse_camera(struct options *options, const char *text)
{
	char *end;
	long width = strtol(text, &end, 10);
	long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;

	if (*end || width < 1 || height < 1 || width > LARGEST_CAMERA ||
	    height > LARGEST_CAMERA)
		errx(EXIT_USAGE, "--camera is a size such as 640x480, not '%s'",
		     text);
	options->camera_width = (double)width;
	options->camera_height = (double)height;
}

static void take_option(struct options *options, int letter)
{
	if (letter == 'c')
		parse_camera(options, optarg);
	else if (letter == 'f')
		options->fps = parse_fps(optarg);
	else if (letter == 'o')
		options->corners = true;
	else if (letter == 'l')
		options->loop = true;
	else if (letter == 'k')
		options->check = true;
	else
		exit_with_usage(usage, letter == 'h');
}

void parse_options(struct options *options, int argc, char **argv)
{
	static const struct option known[] = {
		{ "camera", required_argument, NULL, 'c' },
		{ "fps", required_argument, NULL, 'f' },
		{ "corners", no_argument, NULL, 'o' },
		{ "loop", no_argument, NULL, 'l' },
		{ "check", no_argument, NULL, 'k' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int letter;

	*options = (struct options){ .camera_width = VIEW.width,
				     .camera_height = VIEW.height,
				     .fps = 25 };
	while ((letter = getopt_long(argc, argv, "h", known, NULL)) != -1)
		take_option(options, letter);
	if (!options->check && optind < argc)
		options->table = argv[optind++];
	options->track = optind < argc ? argv[optind++] : "-";
	if (optind < argc || !(options->check || options->table))
		exit_with_usage(usage, false);
}
