// SPDX-License-Identifier: BSD-2-Clause
/*
 * `rushmore-show --control`: shows sealed files for a program that cannot be
 * attested itself. It obeys whoever writes to it, so it is a program of its own,
 * which a release can leave out. docs/control.md gives the protocol.
 */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <rushmore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLOTS 32
#define MAX_LINE 8192
#define MAX_NUMBERS 2
#define BLANKS " \t"
#define EXIT_USAGE 2

struct slot {
	struct rushmore_surface *surface;
	struct rushmore_view view;
	struct rushmore_info info;
};

struct request {
	struct slot *slot;
	int numbers[MAX_NUMBERS];
	const char *path;
};

struct command {
	const char *name, *usage;
	enum rushmore_status (*run)(const struct request *request);
	int number_count, lowest; /* of the numbers after the ID */
	bool opens; /* it ends with a path, and is answered with a size */
};

static struct rushmore *rm;
static struct slot slots[SLOTS];

static enum rushmore_status put_up(struct slot *slot,
				   struct rushmore_content *content,
				   const struct rushmore_view *view)
{
	/* Its other share would have to be drawn in the toolkit's window. */
	if (rushmore_get_info(content)->format == RUSHMORE_VISUAL)
		return RUSHMORE_E_WRONG_KIND;
	return slot->surface ? rushmore_replace(slot->surface, content, view) :
			       rushmore_show(content, view, &slot->surface);
}

static enum rushmore_status run_show(const struct request *request)
{
	struct slot *slot = request->slot;
	struct rushmore_view view = { .x = request->numbers[0],
				      .y = request->numbers[1],
				      .z = (int)(slot - slots) };
	struct rushmore_content *content;
	enum rushmore_status status =
		rushmore_open(rm, request->path, &content);

	if (status)
		return status;
	status = put_up(slot, content, &view);
	if (!status) {
		slot->view = view;
		slot->info = *rushmore_get_info(content);
	}
	rushmore_close(content);
	return status;
}

static enum rushmore_status set_view(struct slot *slot,
				     const struct rushmore_view *view)
{
	enum rushmore_status status = rushmore_set_view(slot->surface, view);

	if (!status)
		slot->view = *view;
	return status;
}

static enum rushmore_status run_move(const struct request *request)
{
	struct rushmore_view view = request->slot->view;

	view.x = request->numbers[0];
	view.y = request->numbers[1];
	return set_view(request->slot, &view);
}

static enum rushmore_status run_window(const struct request *request)
{
	struct rushmore_view view = request->slot->view;

	view.window_low = (unsigned int)request->numbers[0];
	view.window_high = (unsigned int)request->numbers[1];
	return set_view(request->slot, &view);
}

static enum rushmore_status run_seek(const struct request *request)
{
	unsigned int frame = (unsigned int)request->numbers[0];

	if (frame >= request->slot->info.frame_count)
		return RUSHMORE_E_NO_FRAME;
	rushmore_pause(request->slot->surface);
	return rushmore_seek(request->slot->surface, frame);
}

static enum rushmore_status run_play(const struct request *request)
{
	return rushmore_play(request->slot->surface, 0, true);
}

static enum rushmore_status run_remove(const struct request *request)
{
	enum rushmore_status status = rushmore_remove(request->slot->surface);

	request->slot->surface = NULL;
	return status;
}

static const struct command commands[] = {
	{ "show", "ID X Y PATH", run_show, 2, INT_MIN, true },
	{ "move", "ID X Y", run_move, 2, INT_MIN, false },
	{ "window", "ID LOW HIGH", run_window, 2, 0, false },
	{ "seek", "ID FRAME", run_seek, 1, 0, false },
	{ "play", "ID", run_play, 0, 0, false },
	{ "remove", "ID", run_remove, 0, 0, false },
};

/* Cuts off the next word, which is empty at the line's end. */
static char *take_word(char **rest)
{
	char *word = *rest + strspn(*rest, BLANKS);
	char *end = word + strcspn(word, BLANKS);

	*rest = end + strspn(end, BLANKS);
	*end = '\0';
	return word;
}

static bool take_number(char **rest, int lowest, int highest, int *value)
{
	char *word = take_word(rest), *end;
	long long number = strtoll(word, &end, 10);

	*value = (int)number;
	return *word && !*end && number >= lowest && number <= highest;
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); i++)
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	return NULL;
}

static bool parse(const struct command *command, char *rest,
		  struct request *request)
{
	int id;

	if (!take_number(&rest, 0, SLOTS - 1, &id))
		return false;
	for (int i = 0; i < command->number_count; i++)
		if (!take_number(&rest, command->lowest, INT_MAX,
				 &request->numbers[i]))
			return false;
	request->slot = &slots[id];
	request->path = rest;
	return command->opens == (*rest != '\0');
}

static void carry_out(const struct command *command,
		      const struct request *request)
{
	const struct rushmore_info *info = &request->slot->info;
	enum rushmore_status status = RUSHMORE_E_NO_SURFACE;

	if (command->opens || request->slot->surface)
		status = command->run(request);
	if (!status)
		status = rushmore_sync(rm);
	if (status)
		printf("error %s: %s\n", rushmore_status_name(status),
		       status == RUSHMORE_E_FILE ? strerror(errno) :
						   rushmore_strerror(status));
	else if (command->opens)
		printf("ok %u %u %u\n", info->width, info->height,
		       info->frame_count);
	else
		puts("ok");
}

/* No answer quotes its line, so nothing in a line can pass for an answer. */
static void answer(char *line)
{
	const struct command *command = find_command(take_word(&line));
	struct request request;

	if (!command)
		puts("error E_SYNTAX: start the line with show, move, window, seek, play or remove");
	else if (!parse(command, line, &request))
		printf("error E_SYNTAX: write %s %s, with an ID from 0 to %d and whole numbers%s\n",
		       command->name, command->usage, SLOTS - 1,
		       command->lowest ? "" : " from 0");
	else
		carry_out(command, &request);
}

/*
 * Reads a whole line, however long, and keeps what fits without its LF or CRLF.
 * A length over MAX_LINE means that it did not fit. False at the input's end.
 */
static bool read_line(char line[MAX_LINE + 3], size_t *length)
{
	int c;

	*length = 0;
	while ((c = getchar()) != EOF && c != '\n')
		if (*length < MAX_LINE + 2)
			line[(*length)++] = (char)c;
	if (ferror(stdin))
		err(EXIT_FAILURE, "standard input");
	if (c == EOF && !*length)
		return false;
	if (*length && line[*length - 1] == '\r')
		--*length;
	line[*length] = '\0';
	return true;
}

static void serve(void)
{
	static char line[MAX_LINE + 3];
	size_t length;

	while (read_line(line, &length)) {
		if (length > MAX_LINE)
			printf("error E_SYNTAX: the line is over %d bytes\n",
			       MAX_LINE);
		else if (strlen(line) != length)
			puts("error E_SYNTAX: the line holds a NUL byte; write ASCII or UTF-8");
		else
			answer(line);
		if (fflush(stdout))
			err(EXIT_FAILURE, "standard output");
	}
}

int main(int argc, char **argv)
{
	enum rushmore_status status;

	if (argc > 1)
		errx(EXIT_USAGE,
		     "unexpected '%s'; commands go to standard input, as rushmore-show --help says",
		     argv[1]);
	status = rushmore_connect(&rm);
	if (status)
		errx(EXIT_FAILURE, "no session: %s: %s",
		     rushmore_status_name(status), rushmore_strerror(status));
	serve();
	rushmore_disconnect(rm);
	return EXIT_SUCCESS;
}
