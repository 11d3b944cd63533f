// SPDX-License-Identifier: BSD-2-Clause
/* Checks on a real board what the firmware assumes, and prints a line for each. */
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

#define SECONDS_ALLOWED 120
#define NOTES_SIZE 200
/* A check's process leaves its notes here, and so do its children. */
#define NOTES_FD 9

static const char usage[] =
	"usage: rushmore-selftest [NAME...]\n"
	"\n"
	"Checks what the firmware assumes of this board, and prints a line for\n"
	"each check, or for those named: ok; FAIL, with what to do; or ask, if it\n"
	"needs a person. Exits with 1 if any fails. Run it with nothing on the\n"
	"overlay and no card mounted for writing. It restarts Ethernet and USB.\n";

void note(const char *format, ...)
{
	va_list values;

	va_start(values, format);
	vdprintf(NOTES_FD, format, values);
	va_end(values);
}

void broken(const char *what, int line)
{
	(void)line;
	note("cannot try it: %s fails", what);
	_exit(1);
}

static const struct check *find(const char *name)
{
	for (size_t i = 0; i < COUNT(checks); i++)
		if (!strcmp(checks[i].name, name))
			return &checks[i];
	errx(2, "no check is named %s; run it with no names to see them", name);
}

static bool holds(const struct check *check, char notes[NOTES_SIZE])
{
	int file = memfd_create("notes", 0), status;
	pid_t child;

	if (file < 0 || (child = fork()) < 0)
		err(2, "%s", check->name);
	if (!child) {
		alarm(SECONDS_ALLOWED);
		dup2(file, NOTES_FD);
		execl("/proc/self/exe", "rushmore-selftest", "--try",
		      check->name, NULL);
		_exit(1);
	}
	if (waitpid(child, &status, 0) != child ||
	    pread(file, notes, NOTES_SIZE - 1, 0) < 0)
		err(2, "%s", check->name);
	close(file);
	if (WIFSIGNALED(status))
		snprintf(notes, NOTES_SIZE, "it ended with signal %d",
			 WTERMSIG(status));
	return !status;
}

static bool report(const struct check *check)
{
	char notes[NOTES_SIZE] = "";
	bool passed = !check->holds || holds(check, notes);
	const char *verdict = check->needs_person ? "ask" : "ok";

	printf("%-4s %-12s %s", passed ? verdict : "FAIL", check->name,
	       check->claim);
	if (*notes)
		printf(" (%s)", notes);
	if (!passed || check->needs_person)
		printf(". %s", check->advice);
	putchar('\n');
	fflush(stdout);
	return passed;
}

int main(int argc, char **argv)
{
	bool passed = true;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	if (argc == 3 && !strcmp(argv[1], "--try") && find(argv[2])->holds)
		return !find(argv[2])->holds();
	if (access("/dev/attack", W_OK))
		err(2, "it needs root, on a dev card: /dev/attack");

	for (int i = 1; i < argc; i++)
		find(argv[i]);
	for (int i = 1; i < argc; i++)
		passed &= report(find(argv[i]));
	for (size_t i = 0; argc == 1 && i < COUNT(checks); i++)
		passed &= report(&checks[i]);
	return !passed;
}
