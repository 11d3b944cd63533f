// SPDX-License-Identifier: BSD-2-Clause
#include <errno.h>
#include <stdlib.h>

#include "steps.h"

static char *words;

const char *word(void)
{
	return strsep(&words, " ");
}

uint64_t number(void)
{
	return strtoull(word(), NULL, 0);
}

long show(long result)
{
	if (result < 0)
		puts(strerrorname_np(errno));
	else
		printf("%ld\n", result);
	return result;
}

void show_bytes(const void *bytes, size_t size)
{
	uint32_t crc = ~0U;

	for (size_t i = 0; i < size; i++) {
		crc ^= ((const uint8_t *)bytes)[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	printf("%zu:%08x\n", size, ~crc);
}

static void run(const char *name)
{
	const struct test_case *const lists[] = { library_steps, reading_steps,
						  leaking_steps,
						  temporary_steps,
						  device_steps };

	for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++)
		for (const struct test_case *step = lists[i]; step->name;
		     step++)
			if (!strcmp(step->name, name))
				return step->run();
	errx(2, "no step is named %s", name);
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	for (int i = 1; i < argc; i++) {
		words = argv[i];
		if (strcmp(words, "wait") != 0) {
			run(word());
			continue;
		}
		puts("waiting");
		pause();
	}
	return 0;
}
