// SPDX-License-Identifier: BSD-2-Clause
/* Uses /tmp at random and prints every result, which must be what Linux's gives. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "steps.h"

#define SLOTS 4
#define PICK(list) (list)[(size_t)random() % (sizeof(list) / sizeof((list)[0]))]

static const char *const paths[] = { "/tmp/t/a", "b",	   "d",	    "d/a",
				     "./d//e",	 "../t/a", "d/e/f", "g" };
static const int modes[] = {
	O_RDONLY,
	O_RDWR,
	O_RDWR | O_CREAT,
	O_RDWR | O_CREAT,
	O_WRONLY | O_TRUNC,
	O_RDWR | O_CREAT | O_EXCL,
	O_RDONLY | O_DIRECTORY,
	O_WRONLY | O_CREAT | O_APPEND,
};
static const size_t sizes[] = { 0, 1, 100, 4095, 4096, 5000, 70000 };
static int files[SLOTS] = { -1, -1, -1, -1 };
static char bytes[70000];

static void describe(int result, const struct stat *facts)
{
	show(result			     ?:
		     S_ISDIR(facts->st_mode) ? 1L << 30 :
					       (long)facts->st_size);
}

static void list(const char *path)
{
	struct dirent **entries;
	long count = show(scandir(path, &entries, NULL, alphasort));

	for (long i = 0; i < count; i++)
		printf("%s %d\n", entries[i]->d_name, entries[i]->d_type);
}

static void through_a_mapping(int file, size_t size)
{
	char *mapped =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	if (mapped == MAP_FAILED) {
		show(-1);
		return;
	}
	mapped[size - 1] ^= 1;
	show_bytes(mapped, size);
	CHECK(!munmap(mapped, size));
}

static void use_file(int file, size_t size)
{
	struct stat facts;
	long got;

	if (fstat(file, &facts) || S_ISDIR(facts.st_mode))
		return;
	switch (random() % 7) {
	case 0:
	case 1:
		memset(bytes, (int)random(), size);
		show(write(file, bytes, size));
		break;
	case 2:
		if ((got = show(read(file, bytes, size))) > 0)
			show_bytes(bytes, (size_t)got);
		break;
	case 3:
		show((long)lseek(file, (off_t)size - 100, (int)(random() % 3)));
		break;
	case 4:
		show(ftruncate(file, (off_t)size));
		break;
	case 5:
		if (facts.st_size)
			through_a_mapping(file, (size_t)facts.st_size);
		break;
	default:
		describe(0, &facts);
	}
}

static void use_path(const char *path, int *file)
{
	struct stat facts;

	switch (random() % 10) {
	case 0 ... 3:
		close(*file);
		*file = open(path, PICK(modes), 0600);
		show(*file < 0 ? -1 : 0);
		break;
	case 4:
		show(mkdir(path, 0700));
		break;
	case 5:
		show(random() % 2 ? unlink(path) : rmdir(path));
		break;
	case 6:
		show(rename(path, PICK(paths)));
		break;
	case 7:
		list(random() % 2 ? path : ".");
		break;
	case 8:
		show(truncate(path, (off_t)PICK(sizes)));
		break;
	default:
		describe(stat(path, &facts), &facts);
	}
}

static void exercise(void)
{
	srandom(number());
	CHECK(!mkdir("/tmp/t", 0700) && !chdir("/tmp/t"));
	puts(getcwd(bytes, sizeof(bytes)));
	for (int step = 0; step < 1500; step++) {
		int *file = &PICK(files);

		printf("%d: ", step);
		if (random() % 2)
			use_path(PICK(paths), file);
		else
			use_file(*file, PICK(sizes));
	}
}

const struct test_case temporary_steps[] = { { "tmp", exercise }, { 0 } };
