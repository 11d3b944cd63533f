// SPDX-License-Identifier: BSD-2-Clause
#include "revocations.h"

#include <err.h>
#include <errno.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <sys/stat.h>

/* A link to the card's device, on a board that keeps its card. */
#define CARD "/etc/card"

static void check(enum rushmore_status status, const char *card_failure,
		  const char *refusal)
{
	if (status == RUSHMORE_E_FILE && errno == EMEDIUMTYPE)
		errx(1, "%s: the card has no store", card_failure);
	if (status == RUSHMORE_E_FILE)
		err(1, "%s: %s", card_failure, CARD);
	if (status == RUSHMORE_E_NOT_ATTESTED)
		errx(1, "the unauthenticated firmware has no revocation list");
	if (status)
		errx(1, "%s%s: %s", refusal, rushmore_status_name(status),
		     rushmore_strerror(status));
}

void revocations_update(const char *path)
{
	static char list[RUSHMORE_MAX_REVOCATIONS_SIZE];
	FILE *file = fopen(path, "rb");
	struct stat link;
	size_t size;

	if (!file)
		err(1, "%s", path);
	size = fread(list, 1, sizeof(list), file);
	if (ferror(file))
		err(1, "%s", path);
	if (!size)
		errx(1, "%s is empty", path);
	fclose(file);

	check(rushmore_update_revocations(list, size,
					  lstat(CARD, &link) ? NULL : CARD),
	      "the list is in force until reset, but is not stored", "");
	puts("updated");
}

void revocations_restore(void)
{
	check(rushmore_restore_revocations(CARD), "no list is restored",
	      "a stored copy of the list is refused: ");
}
