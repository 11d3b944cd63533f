// SPDX-License-Identifier: BSD-2-Clause
/* The items that the device keeps, each in a file that is named by its id, and their jobs. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon.h"

#define ID_DIGITS 64
#define DRAFT "draft"

static bool is_id(const char *name)
{
	return strlen(name) == ID_DIGITS &&
	       strspn(name, "0123456789abcdef") == ID_DIGITS;
}

static int refuse_file(struct exchange *x, int error)
{
	if (error == ENOENT)
		return refuse(
			x, HTTP_NOTFOUND,
			"the device does not have that item; upload it again");
	return refuse(x, error == ENOSPC ? NO_ROOM : HTTP_INTERNAL,
		      "the device cannot use its folder: %s", strerror(error));
}

static bool has_room(const struct daemon *daemon, size_t more)
{
	DIR *folder = opendir(".");
	unsigned long long used = more;
	const struct dirent *entry;
	struct stat file;

	while (folder && (entry = readdir(folder)))
		if (is_id(entry->d_name) && !stat(entry->d_name, &file))
			used += 512ULL * file.st_blocks;
	if (folder)
		closedir(folder);
	return used <= daemon->quota;
}

static int refuse_quota(struct exchange *x)
{
	return refuse(
		x, NO_ROOM,
		"the device keeps at most %llu MiB of items; delete some, or raise its --quota",
		x->daemon->quota >> 20);
}

static int open_item(const struct exchange *x, int flags)
{
	errno = ENOENT;
	return is_id(x->name) ? open(x->name, flags | O_CLOEXEC, 0600) : -1;
}

/* A piece goes only at the end, so nobody can change an item that is there. */
int items_put(struct exchange *x)
{
	int file, code = HTTP_NOCONTENT;

	if (!has_room(x->daemon, evbuffer_get_length(x->body)))
		return refuse_quota(x);
	if ((file = open_item(x, O_WRONLY | (x->number ? 0 : O_CREAT))) < 0)
		return refuse_file(x, errno);
	if (lseek(file, 0, SEEK_END) != (off_t)x->number)
		code = refuse(
			x, CONFLICT,
			"that piece does not follow the last one; upload the item again");
	while (code == HTTP_NOCONTENT && evbuffer_get_length(x->body))
		if (evbuffer_write(x->body, file) < 0)
			code = refuse_file(x, errno);
	if (code == HTTP_NOCONTENT && fsync(file))
		code = refuse_file(x, errno);
	close(file);
	return code;
}

int items_get(struct exchange *x)
{
	static char piece[1 << 16];
	const int file = open_item(x, O_RDONLY);
	ssize_t size = 0;
	int code;

	if (file < 0)
		return refuse_file(x, errno);
	for (size_t done = 0; done < DARKROOM_PIECE; done += size) {
		if ((size = pread(file, piece, sizeof(piece),
				  (off_t)(x->number + done))) <= 0)
			break;
		evbuffer_add(x->answer, piece, size);
	}
	code = size < 0 ? refuse_file(x, errno) : HTTP_OK;
	close(file);
	return code;
}

int items_delete(struct exchange *x)
{
	errno = ENOENT;
	return is_id(x->name) && !unlink(x->name) ? HTTP_NOCONTENT :
						    refuse_file(x, errno);
}

static int explain(struct exchange *x, const struct darkroom_outcome *outcome)
{
	static const char *const causes[] = {
		[DARKROOM_BAD_ITEM] =
			"the item was changed or cut short; upload it again",
		[DARKROOM_NOT_OURS] = "the item is for another device",
		[DARKROOM_BAD_REQUEST] =
			"the request was changed, or is not for this item",
		[DARKROOM_NOT_SIGNED] =
			"only this device's deployment can have a picture shown",
		[DARKROOM_TOO_MANY_STEPS] =
			"an item's history has at most 64 steps; upload the result afresh",
		[DARKROOM_SHRINKS_TOO_MUCH] =
			"one pixel of the result needs too much of the picture; shrink it in two jobs",
		[DARKROOM_BAD_ARGUMENTS] =
			"its arguments do not suit, or its region is not within the picture",
		[DARKROOM_TOO_LARGE] =
			"it would make more than 24 megapixels, or a side over 16384",
		[DARKROOM_TRANSFORM_FAILED] = "it failed",
		[DARKROOM_NOT_STORED] = "the result cannot be stored",
		[DARKROOM_NOT_SHOWN] = "it cannot be shown",
	};
	char step[24] = "";

	if (outcome->problem == DARKROOM_NOT_STORED && x->daemon->engine.error)
		return refuse_file(x, x->daemon->engine.error);
	if (outcome->step)
		snprintf(step, sizeof(step), "step %u: ", outcome->step);
	return refuse(x, UNPROCESSABLE, "%s%s%s%s", step,
		      causes[outcome->problem], outcome->status ? ": " : "",
		      outcome->status ? rushmore_strerror(outcome->status) :
					"");
}

static int keep(struct exchange *x, int result,
		const struct darkroom_outcome *outcome)
{
	const off_t size = lseek(result, 0, SEEK_END);
	char id[ID_DIGITS + 1];

	if (!size) {
		evtimer_add(x->daemon->hiding,
			    &(struct timeval){ .tv_sec = (time_t)x->number });
		return HTTP_NOCONTENT;
	}
	if (!has_room(x->daemon, size))
		return refuse_quota(x);
	for (size_t i = 0; i < sizeof(outcome->item); i++)
		sprintf(id + 2 * i, "%02x", outcome->item[i]);
	if (fsync(result) || rename(DRAFT, id))
		return refuse_file(x, errno);
	evbuffer_add(x->answer, outcome->item, sizeof(outcome->item));
	return HTTP_OK;
}

/* The answer is the result's id, or nothing if it is shown, for as many seconds as asked. */
int items_run(struct exchange *x)
{
	struct darkroom_sealed_request request;
	struct darkroom_outcome outcome;
	enum rushmore_status status;
	int source, result, code;

	if (evbuffer_get_length(x->body) != sizeof(request))
		return refuse(
			x, HTTP_BADREQUEST,
			"that is not a request of this version of Darkroom");
	evbuffer_remove(x->body, &request, sizeof(request));
	if ((source = open_item(x, O_RDONLY)) < 0)
		return refuse_file(x, errno);
	if ((result = open(DRAFT, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
			   0600)) < 0)
		code = refuse_file(x, errno);
	else if ((status = engine_run(&x->daemon->engine, source, result,
				      &request, &outcome)))
		code = refuse(x, HTTP_INTERNAL, "the module darkroom: %s",
			      rushmore_strerror(status));
	else
		code = outcome.problem ? explain(x, &outcome) :
					 keep(x, result, &outcome);
	close(source);
	close(result);
	unlink(DRAFT);
	return code;
}

void items_hide(evutil_socket_t unused, short events, void *daemon)
{
	(void)unused, (void)events;
	rushmore_call_module(((struct daemon *)daemon)->engine.module,
			     &(struct rushmore_invocation){ .entry = "hide" });
}
