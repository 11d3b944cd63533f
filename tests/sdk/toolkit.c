// SPDX-License-Identifier: BSD-2-Clause
/*
 * Stands in for a dynamically linked toolkit. It starts the helper, passes it
 * each line of its own input, and waits for the answer before it sends another.
 */
#include <err.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static int start_helper(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(1, "socketpair");
	if (!fork()) {
		dup2(ends[1], STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		execlp("rushmore-show", "rushmore-show", "--control", NULL);
		err(1, "rushmore-show");
	}
	close(ends[1]);
	return ends[0];
}

int main(void)
{
	int helper = start_helper(), status;
	FILE *answers = fdopen(helper, "r");
	char line[512];

	while (fgets(line, sizeof(line), stdin)) {
		dprintf(helper, "%s", line);
		if (!fgets(line, sizeof(line), answers))
			errx(1, "no answer");
		dprintf(STDOUT_FILENO, "%s", line);
	}
	fclose(answers);
	return wait(&status) < 0 || status;
}
