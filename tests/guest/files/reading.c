// SPDX-License-Identifier: BSD-2-Clause
/* Reads by the ordinary calls, and by the library. */
#include <fcntl.h>
#include <limits.h>
#include <rushmore/service.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "steps.h"

static char bytes[1 << 20];
static struct rushmore *rm;
static struct rushmore_content *content;

static void show_read(ssize_t size)
{
	if (size < 0)
		show(size);
	else
		show_bytes(bytes, (size_t)size);
}

static void read_at(void)
{
	const int file = open(word(), O_RDONLY);
	const off_t offset = (off_t)number();

	show_read(file < 0 ? -1 : pread(file, bytes, number(), offset));
	close(file);
}

/* In odd pieces, through a copy of the descriptor. */
static void read_all(void)
{
	const int first = open(word(), O_RDONLY),
		  file = first < 0 ? first : dup(first);
	ssize_t size = 0, got;

	if (first < 0) {
		show(first);
		return;
	}
	close(first);
	do {
		const struct iovec pieces[] = { { bytes + size, 7 },
						{ bytes + size + 7, 9001 } };

		got = readv(file, pieces, 2);
		size += got;
	} while (got > 0);
	show_read(got < 0 ? got : size);
	close(file);
}

static void map(void)
{
	const int file = open(word(), O_RDONLY);
	const off_t offset = (off_t)number();
	const size_t size = number();
	void *mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, file, offset);

	if (mapped == MAP_FAILED)
		show(-1);
	else
		show_bytes(mapped, size);
}

static void measure(void)
{
	const char *path = word();
	const int file = open(path, O_RDONLY);
	struct stat by_name, by_descriptor;

	CHECK(!stat(path, &by_name) && !fstat(file, &by_descriptor));
	CHECK(by_name.st_ino == by_descriptor.st_ino);
	printf("%lld %lld %lld\n", by_name.st_size, by_descriptor.st_size,
	       lseek(file, 0, SEEK_END));
}

static void enter(void)
{
	CHECK(!fchdir(open(word(), O_RDONLY | O_DIRECTORY)));
}

static void canonical(void)
{
	puts(realpath(word(), bytes) ?: "none");
}

static void report(enum rushmore_status status)
{
	if (status)
		puts(rushmore_status_name(status));
}

static void open_content(void)
{
	report((rm ? 0 : rushmore_connect(&rm)) ?:
		       rushmore_open(rm, word(), &content));
}

static void fetch(void)
{
	const char *url = word();

	report((rm ? 0 : rushmore_connect(&rm)) ?:
		       rushmore_fetch(rm, url, word(), &content));
}

static void read_content(void)
{
	const uint64_t offset = number();
	size_t got;
	enum rushmore_status status =
		rushmore_read(content, offset, bytes, number(), &got);

	report(status);
	if (!status)
		show_bytes(bytes, got);
}

static void describe_content(void)
{
	const struct rushmore_info *info = rushmore_get_info(content);

	printf("%d %d %llu\n", info->format, info->readable, info->size);
}

static void close_content(void)
{
	rushmore_close(content);
}

/* A copy of the process that has what has been read, and never ends. */
static void leave_child(void)
{
	if (!fork())
		pause();
}

static void draw_what_was_read(void)
{
	const struct rushmore_canvas canvas = { (uint32_t *)bytes, 64, 64 };
	struct rushmore_surface *surface;

	report(rushmore_show_canvas(rm, &canvas, NULL, &surface) ?:
		       rushmore_sync(rm));
}

static void sleep_a_while(void)
{
	sleep(number());
}

const struct test_case reading_steps[] = {
	{ "at", read_at },
	{ "all", read_all },
	{ "map", map },
	{ "size", measure },
	{ "enter", enter },
	{ "canonical", canonical },
	{ "open", open_content },
	{ "fetch", fetch },
	{ "read", read_content },
	{ "info", describe_content },
	{ "close", close_content },
	{ "leave-child", leave_child },
	{ "draw", draw_what_was_read },
	{ "sleep", sleep_a_while },
	{ 0 },
};
