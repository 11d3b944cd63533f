// SPDX-License-Identifier: BSD-2-Clause
/*
 * Shows a file with known values in every NEON register across each of the
 * library's calls into the kernel. Prints how many calls it checked.
 */
#include <err.h>
#include <errno.h>
#include <rushmore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define FLAGS_AND_ROUND_TO_ZERO 0xa8c00000

struct neon {
	uint32_t d[32][2];
	uint32_t fpscr;
};

long ioctl_with_neon(int fd, unsigned long request, void *argument,
		     struct neon *registers);
int __wrap_ioctl(int fd, unsigned long request, void *argument);

static atomic_uint calls;

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
	struct neon before = { .fpscr = FLAGS_AND_ROUND_TO_ZERO };
	uint32_t value = ++calls;
	struct neon after;
	long result;

	for (size_t i = 0; i < 64; i++)
		before.d[i / 2][i % 2] = value = value * 1664525 + 1013904223;
	after = before;
	result = ioctl_with_neon(fd, request, argument, &after);
	if (memcmp(&before, &after, sizeof(before)) != 0)
		errx(1, "a NEON register changed");
	if (result < 0)
		errno = (int)-result;
	return result < 0 ? -1 : (int)result;
}

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

int main(int argc, char **argv)
{
	struct rushmore_content *content;
	struct rushmore_surface *surface;
	struct rushmore *rm;

	if (argc != 2)
		errx(2, "give one sealed file");
	check(rushmore_connect(&rm));
	check(rushmore_open(rm, argv[1], &content));
	check(rushmore_show(content, NULL, &surface));
	for (unsigned int cores = 1; cores <= 4; cores++) {
		check(rushmore_set_cores(rm, cores));
		check(rushmore_seek(surface, 0));
	}
	rushmore_disconnect(rm);
	printf("%u\n", calls);
	return 0;
}
