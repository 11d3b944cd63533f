// SPDX-License-Identifier: BSD-2-Clause
/* Shows the secure world's counters, or one process's attestation. */
#include <err.h>
#include <errno.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
	"usage: rushmore-status [PID]\n"
	"\n"
	"Prints the secure world's counters. With a PID, says whether that\n"
	"process is attested; if not, says why and where, and exits with 1.\n";

static int show_counters(void)
{
	struct rushmore_counters counters;
	enum rushmore_status status = rushmore_get_counters(&counters);

	if (status)
		errx(2, "%s", rushmore_strerror(status));
	for (size_t i = 0; i < counters.count; i++)
		printf("%-18s %10u  %s\n", counters.all[i].name,
		       counters.all[i].value, counters.all[i].meaning);
	return 0;
}

static int show_process(const char *pid)
{
	struct rushmore_attestation found;

	if (rushmore_get_attestation((pid_t)strtol(pid, NULL, 10), &found)) {
		if (errno == ENOTSUP)
			errx(2, "this kernel attests nothing");
		err(2, "process %s", pid);
	}
	if (!found.reason) {
		puts("attested");
		return 0;
	}
	printf("not attested: %s: %s", rushmore_status_name(found.reason),
	       rushmore_strerror(found.reason));
	if (found.address)
		printf(", at 0x%08lx", found.address);
	putchar('\n');
	return 1;
}

int main(int argc, char **argv)
{
	if (argc == 1)
		return show_counters();
	if (argc == 2 && argv[1][0] && !argv[1][strspn(argv[1], "0123456789")])
		return show_process(argv[1]);
	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	fputs(usage, stderr);
	return 2;
}
