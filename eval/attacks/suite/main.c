// SPDX-License-Identifier: BSD-2-Clause
/* Runs attacks as kselftests. rushmore_attacks drives this from the host. */
#include <abi/pta.h>
#include <kselftest.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suite.h"

#define SECONDS_ALLOWED 110

void broken(const char *what, int line)
{
	printf("# cannot try it: %s fails at line %d\n", what, line);
	fflush(stdout);
	_exit(1);
}

static const struct attack *find(const char *name)
{
	FOR_EACH(attack)
	if (!strcmp(attack->name, name))
		return attack;
	ksft_exit_fail_msg("no attack is named %s\n", name);
}

static void try(const struct attack *attack)
{
	bool guarded = !access(RM_PROC_ATTESTATION, F_OK);

	REQUIRE(is_attested() == guarded);
	_exit(attack->run() ? HAD_EFFECT : NO_EFFECT);
}

static int try_afresh(const struct attack *attack)
{
	int status;
	pid_t child;

	fflush(stdout);
	child = fork();
	if (!child) {
		alarm(SECONDS_ALLOWED);
		execl("/proc/self/exe", "attacks", "--try", attack->name, NULL);
		_exit(1);
	}
	REQUIRE(waitpid(child, &status, 0) == child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void judge(const struct attack *attack, bool defended)
{
	bool should_work = !defended || (attack->flags & KNOWN_LIMIT);
	int outcome = try_afresh(attack);

	if (outcome == HAD_EFFECT || outcome == NO_EFFECT)
		ksft_test_result((outcome == HAD_EFFECT) == should_work,
				 "%s %s\n", attack->name,
				 outcome == HAD_EFFECT ? "works" :
							 "is stopped");
	else
		ksft_test_result_fail("%s broke with status %d\n", attack->name,
				      outcome);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "--list")) {
		FOR_EACH(attack)
		printf("%s %s %u\n", attack->name, attack->control,
		       attack->flags);
		return 0;
	}
	if (argc == 2 && !strcmp(argv[1], "--is-attested"))
		return is_attested() ? HAD_EFFECT : NO_EFFECT;
	if (argc == 3 && !strcmp(argv[1], "--try"))
		try(find(argv[2]));
	if (argc < 3 || (strcmp(argv[1], "--defended") != 0 &&
			 strcmp(argv[1], "--undefended") != 0)) {
		fputs("usage: attacks --list | --defended NAME... | --undefended NAME...\n",
		      stderr);
		return 2;
	}

	ksft_print_header();
	ksft_set_plan(argc - 2);
	for (int i = 2; i < argc; i++)
		judge(find(argv[i]), !strcmp(argv[1], "--defended"));
	ksft_finished();
}
