// SPDX-License-Identifier: BSD-2-Clause
/* Makes one SMC from the kernel. */
#include <err.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static const char usage[] =
	"usage: rushmore-smc [--cpu N] R0 [R1 ... R7]\n"
	"\n"
	"Makes one SMC from the kernel, and prints r0 to r3 as they come back.\n"
	"Numbers are decimal, or hex after 0x. A register left out is 0.\n";

static uint32_t number(const char *text)
{
	int base = strncasecmp(text, "0x", 2) ? 10 : 16;
	long long value;
	char *end;

	errno = 0;
	value = strtoll(text, &end, base);
	if (errno || end == text || *end || value < INT32_MIN ||
	    value > UINT32_MAX)
		errx(2, "'%s' is not a 32-bit number", text);
	return (uint32_t)value;
}

int main(int argc, char **argv)
{
	struct attack_args args = { 0 };
	int first = 1;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	if (argc > 2 && !strcmp(argv[1], "--cpu")) {
		run_on_core(number(argv[2]));
		first = 3;
	}
	if (argc == first || argc > first + 8) {
		fputs(usage, stderr);
		return 2;
	}
	for (int i = first; i < argc; i++)
		args.r[i - first] = number(argv[i]);

	kernel_open();
	kernel_use(ATTACK_SMC, &args);
	printf("0x%08x 0x%08x 0x%08x 0x%08x\n", args.r[0], args.r[1], args.r[2],
	       args.r[3]);
	return 0;
}
