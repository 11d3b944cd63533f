// SPDX-License-Identifier: BSD-2-Clause
#include <stdio.h>
#include <string.h>

#include "victim.h"

extern const struct role __start_roles[], __stop_roles[];

void broken(const char *what, int line)
{
	dprintf(STDERR_FILENO, "# victim: %s fails at line %d\n", what, line);
	_exit(1);
}

void say_ready(const volatile void *address)
{
	dprintf(STDOUT_FILENO, "ready %d %p\n", getpid(), address);
}

void await_attacker(void)
{
	char none;

	REQUIRE(!read(STDIN_FILENO, &none, 1));
}

int main(int argc, char **argv)
{
	for (const struct role *role = __start_roles; /* NOLINT */
	     argc == 2 && role < __stop_roles; role++)
		if (!strcmp(role->name, argv[1]))
			_exit(role->play() ? HAD_EFFECT : NO_EFFECT);
	fputs("usage: shield-victim ROLE\n", stderr);
	return 2;
}
