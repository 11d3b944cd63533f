// SPDX-License-Identifier: BSD-2-Clause
/* Shows the secure world's counters, or one process's attestation. */
#include <asm/unistd.h>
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
	"process is attested; if not, says why and where, and exits with 1.\n"
	"Then says whether it is shielded, and what the shield has refused it:\n"
	"the last system call, and any writes and files.\n";

#define CALL(name) { __NR_##name, #name },

static const struct system_call {
	unsigned long number;
	const char *name;
} system_calls[] = {
#include "system_calls.h" /* which build.mk makes from Linux's header */
	{ 0, NULL },
};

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

static void show_shield(const struct rushmore_attestation *found)
{
	const struct system_call *call = system_calls;

	if (found->shielded || !found->reason)
		puts(found->shielded ? "shielded" : "unshielded");
	if (!found->unlisted_call)
		return;
	while (call->name && call->number != found->unlisted_call)
		call++;
	printf("refused as unlisted: system call %lu", found->unlisted_call);
	if (call->name)
		printf(" (%s)", call->name);
	if (found->unlisted_request)
		printf(", request 0x%lx", found->unlisted_request);
	putchar('\n');
}

static int show_process(const char *pid)
{
	const pid_t number = (pid_t)strtol(pid, NULL, 10);
	char refusals[RUSHMORE_REFUSALS_SIZE];
	struct rushmore_attestation found;

	if (rushmore_get_attestation(number, &found)) {
		if (errno == ENOTSUP)
			errx(2, "this kernel attests nothing");
		err(2, "process %s", pid);
	}
	if (found.reason)
		printf("not attested: %s: %s",
		       rushmore_status_name(found.reason),
		       rushmore_strerror(found.reason));
	else
		fputs("attested", stdout);
	if (found.address)
		printf(", at 0x%08lx", found.address);
	putchar('\n');
	show_shield(&found);
	if (found.shielded && !rushmore_get_refusals(number, refusals))
		fputs(refusals, stdout);
	return found.reason != RUSHMORE_OK;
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
