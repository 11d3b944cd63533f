// SPDX-License-Identifier: BSD-2-Clause
/* Runs a shell command between the marks, for `make profile`. */
#include <err.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "measure.h"

#define STATUS_SIGNALLED 128

int main(int argc, char **argv)
{
	int status;

	if (argc != 2)
		errx(2, "usage: COMMAND");
	mark_start();
	status = system(argv[1]);
	mark_stop();
	return WIFEXITED(status) ? WEXITSTATUS(status) :
				   STATUS_SIGNALLED + WTERMSIG(status);
}
