// SPDX-License-Identifier: BSD-2-Clause
/* Does what goes wrong only where aborts are as the hardware has them. */
#include <asm/unistd.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <hal/memory_map.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096
#define ROUNDS 20

static void flush(const char *what, char *pages)
{
	long result = syscall(__ARM_NR_cacheflush, pages, pages + 2 * PAGE, 0);

	printf("%s: %s\n", what, result ? strerror(errno) : "done");
}

static int flush_caches(void)
{
	char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memset(pages, 1, 2 * PAGE);
	flush("writable", pages);
	mprotect(pages, 2 * PAGE, PROT_READ | PROT_EXEC);
	flush("read-only", pages);
	munmap(pages + PAGE, PAGE);
	flush("unmapped", pages);
	return 0;
}

/* An attested thread has these aborts masked, in the kernel too. */
static int call_with_abort_pending(void)
{
	volatile uint32_t *denied =
		mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED,
		     open("/dev/mem", O_RDWR | O_SYNC), RM_OPTEE_RAM_BASE);
	struct rushmore_identity identity;

	if (denied == MAP_FAILED || open("/dev/attack", O_RDWR) < 0)
		err(1, "cannot start");
	for (int round = 0; round < ROUNDS; round++) {
		*denied = 0;
		if (rushmore_get_identity(&identity))
			errx(1, "the secure world did not answer");
		/* An ordinary process unmasks it, while the driver forgives it. */
		if (system("true")) /* NOLINT(cert-env33-c) */
			errx(1, "the abort killed a process");
	}
	return 0;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "cacheflush"))
		return flush_caches();
	if (argc == 2 && !strcmp(argv[1], "pending-abort"))
		return call_with_abort_pending();
	errx(2, "usage: like-silicon cacheflush|pending-abort");
}
