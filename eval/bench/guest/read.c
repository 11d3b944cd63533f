// SPDX-License-Identifier: BSD-2-Clause
/* Reads a file once, between the marks. Opening it is not counted. */
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "measure.h"

int main(int argc, char **argv)
{
	static char piece[0x10000];
	const int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
	int64_t start;
	ssize_t got;

	memset(piece, 1, sizeof(piece));
	mark_start();
	start = now_ns();
	do
		got = read(file, piece, sizeof(piece));
	while (got > 0);
	start = now_ns() - start;
	mark_stop();
	if (got)
		err(1, "cannot read the file");
	report("read", start);
	return 0;
}
