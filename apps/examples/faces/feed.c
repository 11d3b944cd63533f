// SPDX-License-Identifier: BSD-2-Clause
#include "feed.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define WARNINGS_SHOWN 20
#define LONGEST_GAP_SECONDS 2

void feed_open(struct feed *feed, const char *path)
{
	bool standard = !strcmp(path, "-");
	struct stat status;

	feed->name = standard ? "standard input" : path;
	feed->fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	if (feed->fd < 0 || fstat(feed->fd, &status))
		err(EXIT_FAILURE, "%s", feed->name);
	feed->recorded = S_ISREG(status.st_mode);
}

void feed_rewind(struct feed *feed)
{
	if (lseek(feed->fd, 0, SEEK_SET))
		err(EXIT_FAILURE, "%s", feed->name);
	feed->ended = feed->at_end_of_input = feed->timed = false;
	feed->start = feed->end = feed->line_number = 0;
	feed->time = 0;
}

/* Returns false if there is nothing to read yet. */
static bool read_more(struct feed *feed)
{
	struct pollfd input = { feed->fd, POLLIN, 0 };
	ssize_t got;

	feed->end -= feed->start;
	memmove(feed->buffer, feed->buffer + feed->start, feed->end);
	feed->start = 0;
	if (feed->end == MAX_LINE_SIZE) {
		feed->overlong = true;
		feed->end = 0;
	}
	if (poll(&input, 1, 0) <= 0)
		return false;
	got = read(feed->fd, feed->buffer + feed->end,
		   MAX_LINE_SIZE - feed->end);
	if (got < 0 && errno != EAGAIN && errno != EINTR)
		err(EXIT_FAILURE, "%s", feed->name);
	if (got > 0)
		feed->end += (size_t)got;
	if (got == 0) {
		feed->at_end_of_input = true;
		feed->buffer[feed->end++] = '\n';
	}
	return got >= 0;
}

static char *next_line(struct feed *feed, size_t *size)
{
	char *line, *end;

	while (!(end = memchr(feed->buffer + feed->start, '\n',
			      feed->end - feed->start))) {
		feed->ended = feed->at_end_of_input;
		if (feed->ended || !read_more(feed))
			return NULL;
	}
	line = feed->buffer + feed->start;
	feed->start += (size_t)(end - line) + 1;
	feed->line_number++;
	*end = '\0';
	if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		line += strlen(BYTE_ORDER_MARK);
	line += strspn(line, " \t\r");
	*size = (size_t)(end - line);
	return line;
}

/* A stamp may start anywhere, and may jump: only its steps count. */
static void keep_time(struct feed *feed)
{
	double stamp = feed->report.seconds;

	if (isnan(stamp))
		stamp = feed->report.frame / feed->fps;
	if (isnan(stamp))
		stamp = feed->last_stamp + 1 / feed->fps;
	if (feed->timed)
		feed->time += fmin(fmax(stamp - feed->last_stamp, 0),
				   fmax(LONGEST_GAP_SECONDS, 1 / feed->fps));
	feed->last_stamp = stamp;
	feed->timed = true;
}

static void skip(struct feed *feed, const char *problem)
{
	if (++feed->skipped <= WARNINGS_SHOWN)
		warnx("%s: line %lu is skipped: %s", feed->name,
		      feed->line_number, problem);
	if (feed->skipped == WARNINGS_SHOWN)
		warnx("%s: further bad lines are only counted", feed->name);
}

bool feed_next(struct feed *feed)
{
	char *line;
	size_t size;

	while ((line = next_line(feed, &size))) {
		const char *problem = "it is over 1 MiB";

		if (!feed->overlong && !size)
			continue;
		if (feed->line_number == 1 && !strncmp(line, "\xff\xfe", 2))
			errx(EXIT_FAILURE, "%s is UTF-16; save it as UTF-8",
			     feed->name);
		if (!feed->overlong)
			problem = parse_report(&feed->report, line, size,
					       feed->corners);
		feed->overlong = false;
		if (!problem) {
			keep_time(feed);
			return true;
		}
		skip(feed, problem);
	}
	return false;
}
