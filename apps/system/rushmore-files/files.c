// SPDX-License-Identifier: BSD-2-Clause
/* Finds the files that a program depends on, by tracing one run of it. */
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
/* Only after glibc's, whose names it defines again. */
#include <asm/ptrace.h>

#define AT_A_CALL (SIGTRAP | 0x80)
#define OPTIONS                                                             \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | \
	 PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)

static const char usage[] =
	"usage: rushmore-files LIST PROGRAM [ARGUMENT]...\n"
	"\n"
	"Runs an unsigned PROGRAM, and writes to LIST each file that it reads, for\n"
	"`rushmore sign-app --with-list LIST`. Use each part of the program that the\n"
	"signed one will need. LIST is whole at any moment, so end the run as you like.\n"
	"The program's arguments are left out, as is what differs between devices.\n";

static const char *const left_out[] = {
	"/dev/",	 "/proc/",	"/root/",
	"/home/",	 "/run/",	"/sys/",
	"/tmp/",	 "/var/",	"/etc/ld.so.",
	"/etc/group",	 "/etc/hosts",	"/etc/localtime",
	"/etc/machine-", "/etc/passwd", "/etc/resolv.conf",
};

static FILE *list;
static char **arguments;
static char folder[PATH_MAX];
static void *seen;

static int compare(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Returns false if it was there already. */
static bool remember(const char *path)
{
	char *copy = strdup(path);
	char **found = copy ? tsearch(copy, &seen, compare) : NULL;

	if (!found)
		err(1, "cannot remember %s", path);
	if (*found == copy)
		return true;
	free(copy);
	return false;
}

static bool is_input(const struct stat *file)
{
	struct stat named;

	for (char **word = arguments; *word; word++)
		if (!stat(*word, &named) && named.st_dev == file->st_dev &&
		    named.st_ino == file->st_ino)
			return true;
	return false;
}

/* One below the current folder is written from there, as it lies beside the app. */
static void report(const char *path)
{
	const size_t length = strlen(folder);

	if (length > 1 && !strncmp(path, folder, length) && path[length] == '/')
		path += length + 1;
	for (size_t i = 0; i < sizeof(left_out) / sizeof(*left_out); i++)
		if (!strncmp(path, left_out[i], strlen(left_out[i])))
			return;
	if (strpbrk(path, "\r\n"))
		warnx("left out a file whose name has a line break");
	else if (fprintf(list, "%s\n", path) < 0 || fflush(list))
		err(1, "cannot write the list");
}

/* The name that the program gave, if that is a whole path. */
static bool read_path(pid_t pid, unsigned long address, char path[PATH_MAX])
{
	char memory[32];
	int descriptor;
	ssize_t got;

	snprintf(memory, sizeof(memory), "/proc/%d/mem", pid);
	descriptor = open(memory, O_RDONLY | O_CLOEXEC);
	got = pread(descriptor, path, PATH_MAX - 1, address);
	close(descriptor);
	return got > 0 && path[0] == '/';
}

/* At the end of an open(), all but r0 are still its arguments. */
static void look_at_call(pid_t pid)
{
	char path[PATH_MAX] = { 0 }, opened[64];
	struct pt_regs regs;
	struct stat file;
	bool is_at;

	if (ptrace(PTRACE_GETREGS, pid, NULL, &regs) || !regs.ARM_ip ||
	    (regs.ARM_r7 != SYS_open && regs.ARM_r7 != SYS_openat))
		return;
	is_at = regs.ARM_r7 == SYS_openat;
	snprintf(opened, sizeof(opened), "/proc/%d/fd/%ld", pid, regs.ARM_r0);
	if (stat(opened, &file) || !S_ISREG(file.st_mode) || is_input(&file))
		return;
	if (!read_path(pid, is_at ? regs.ARM_r1 : regs.ARM_ORIG_r0, path)) {
		memset(path, 0, sizeof(path));
		if (readlink(opened, path, sizeof(path) - 1) < 0)
			return;
	}
	if (remember(path) &&
	    ((is_at ? regs.ARM_r2 : regs.ARM_r1) & O_ACCMODE) == O_RDONLY)
		report(path);
}

static int follow(pid_t child)
{
	int status;

	for (pid_t pid; (pid = waitpid(-1, &status, __WALL)) > 0;) {
		int signal = WSTOPSIG(status);

		if (!WIFSTOPPED(status)) {
			if (pid == child)
				break;
			continue;
		}
		if (signal == AT_A_CALL)
			look_at_call(pid);
		if (signal == AT_A_CALL || status >> 16)
			signal = 0;
		ptrace(PTRACE_SYSCALL, pid, NULL, (void *)(long)signal);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
	pid_t child;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	if (argc < 3 || argv[1][0] == '-') {
		fputs(usage, stderr);
		return 2;
	}
	arguments = argv + 2;
	list = fopen(argv[1], "we");
	if (!list || !getcwd(folder, sizeof(folder)))
		err(2, "%s", argv[1]);
	child = fork();
	if (!child) {
		raise(SIGSTOP);
		execvp(*arguments, arguments);
		err(127, "%s", *arguments);
	}
	if (child < 0 || waitpid(child, NULL, WUNTRACED) < 0 ||
	    ptrace(PTRACE_SEIZE, child, NULL, (void *)OPTIONS) ||
	    kill(child, SIGCONT))
		err(2, "cannot trace %s", *arguments);
	return follow(child);
}
