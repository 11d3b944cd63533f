// SPDX-License-Identifier: BSD-2-Clause
#include "revocations.h"

#include <err.h>
#include <rushmore/admin.h>
#include <stdio.h>

#include "refusal.h"

void revocations_update(const char *path)
{
	static char list[RUSHMORE_MAX_REVOCATIONS_SIZE];
	FILE *file = fopen(path, "rb");
	size_t size;

	if (!file)
		err(1, "%s", path);
	size = fread(list, 1, sizeof(list), file);
	if (ferror(file))
		err(1, "%s", path);
	if (!size)
		errx(1, "%s is empty", path);
	fclose(file);

	check(rushmore_update_revocations(list, size, NULL), "");
	puts("updated");
}

void revocations_restore(void)
{
	check(rushmore_restore_revocations(CARD),
	      "the card's list is not restored: ");
}
