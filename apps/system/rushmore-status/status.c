// SPDX-License-Identifier: BSD-2-Clause
/* Shows the secure world's counters, or one process's attestation. */
#include <abi/counters.h>
#include <err.h>
#include <rushmore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "channel.h"

static const char usage[] =
	"usage: rushmore-status [PID]\n"
	"\n"
	"Prints the secure world's counters. With a PID, says whether that\n"
	"process is attested; if not, says why and where, and exits with 1.\n";

static int show_counters(void)
{
	struct rm_counters counters = { 0 };
	size_t size = sizeof(counters);
	struct rushmore__channel *channel;
	enum rushmore_status status = rushmore__channel_open_plain(&channel);

	if (!status)
		status = rushmore__channel_invoke(channel, RM_PTA_COUNTERS,
						  &counters, &size);
	if (status)
		errx(2, "%s", rushmore_strerror(status));
	rushmore__channel_close(channel);

#define SHOW(name, text) printf("%-18s %10u  %s\n", #name, counters.name, text);
	RM_COUNTER_TABLE(SHOW)
	return 0;
}

static int show_process(unsigned long pid)
{
	char path[64], line[32];
	unsigned long reason, address;
	char *rest;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%lu%s", pid,
		 strrchr(RM_PROC_ATTESTATION, '/'));
	file = fopen(path, "r");
	if (!file && access(RM_PROC_ATTESTATION, F_OK))
		errx(2, "this kernel attests nothing");
	if (!file || !fgets(line, sizeof(line), file))
		err(2, "process %lu", pid);
	fclose(file);

	reason = strtoul(line, &rest, 10);
	address = strtoul(rest, NULL, 16);
	if (!reason) {
		puts("attested");
		return 0;
	}
	printf("not attested: %s: %s", rushmore_status_name(reason),
	       rushmore_strerror(reason));
	if (address)
		printf(", at 0x%08lx", address);
	putchar('\n');
	return 1;
}

int main(int argc, char **argv)
{
	if (argc == 1)
		return show_counters();
	if (argc == 2 && argv[1][0] && !argv[1][strspn(argv[1], "0123456789")])
		return show_process(strtoul(argv[1], NULL, 10));
	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	fputs(usage, stderr);
	return 2;
}
