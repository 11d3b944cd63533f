// SPDX-License-Identifier: GPL-2.0
/* Text. A module has no log and no sysfs, so what a driver would say there is dropped. */
#include <linux/ratelimit.h>
#include <linux/sprintf.h>

#include "parts.h"

ssize_t sized_strscpy(char *to, const char *from, size_t room)
{
	const size_t length = strnlen(from, room), kept = min(length, room - 1);

	if (room) {
		memcpy(to, from, kept);
		to[kept] = 0;
	}
	return length < room ? (ssize_t)length : -E2BIG;
}

char *strchr(const char *text, int wanted)
{
	while (*text && *text != (char)wanted)
		text++;
	return *text == (char)wanted ? (char *)text : NULL;
}

static int small(unsigned char letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

int strncasecmp(const char *one, const char *other, size_t most)
{
	for (; most && *one && small(*one) == small(*other); most--)
		one++, other++;
	return most ? small(*one) - small(*other) : 0;
}

/* Drivers make names with it, which nothing here reads. The format stands for the name. */
int snprintf(char *to, size_t room, const char *format, ...)
{
	sized_strscpy(to, format, room);
	return (int)strlen(format);
}

int ___ratelimit(struct ratelimit_state *state, const char *function)
{
	return 0;
}

int dev_err_probe(const struct device *device, int error, const char *format,
		  ...)
{
	return error;
}
