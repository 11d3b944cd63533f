// SPDX-License-Identifier: BSD-2-Clause
/* A dynamically linked app with ordinary habits. rushmore_attacks/on_files.py signs it. */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char text[64];

void give_away(void);
void give_away(void)
{
	puts("given away");
}

static void must(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static void read_content(const char *source, const char *item)
{
	struct rushmore_content *content;
	struct rushmore *rm;
	size_t got;

	must(rushmore_connect(&rm));
	must(item ? rushmore_fetch(rm, source, item, &content) :
		    rushmore_open(rm, source, &content));
	must(rushmore_read(content, 0, text, sizeof(text) - 1, &got));
}

static void read_file(const char *path)
{
	if (read(open(path, O_RDONLY), text, sizeof(text) - 1) < 0)
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	const char *verb = argc > 2 ? argv[1] : "";

	setlinebuf(stdout);
	puts("started");
	if (!strcmp(verb, "load"))
		return !dlopen(argv[2], RTLD_NOW);
	if (!strcmp(verb, "read") || !strcmp(verb, "fetch"))
		read_content(argv[2], argv[3]);
	else
		read_file(argv[2]);
	if (!strcmp(verb, "save"))
		return write(creat("saved", 0600), text, strlen(text)) < 0;
	if (!strcmp(verb, "fetch")) {
		puts("holding");
		getchar();
	}
	puts(text);
	return 0;
}
