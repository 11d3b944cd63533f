// SPDX-License-Identifier: BSD-2-Clause
/*
 * Puts revocation lists in force, and keeps the latest in the card's store.
 * It is written to both slots in turn, so a power cut leaves one whole. Only
 * the secure world judges what is read back.
 */
#include "revocations.h"

#include <assert.h>
#include <abi/card.h>
#include <abi/policy.h>
#include <err.h>
#include <fcntl.h>
#include <rushmore.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "channel.h"

/* A link to the card's device, on a board that keeps its card. */
#define CARD "/etc/card"
#define SLOTS 2
#define SLOT_OFFSET(n) \
	(RM_CARD_STORE + RM_CARD_SECTOR + (off_t)(n)*RM_CARD_SLOT_SIZE)
#define NOT_STORED "the list is in force until reset, but is not stored"

union slot {
	struct rm_policy header;
	uint8_t bytes[RM_CARD_SLOT_SIZE];
};
static_assert(RM_POLICY_SIZE(RM_POLICY_MAX_RULES) < sizeof(union slot),
	      "a slot holds any list, and shows one that is too long");

static enum rushmore_status offer(union slot *list, size_t size)
{
	struct rushmore__channel *channel;
	enum rushmore_status status = rushmore__channel_open_plain(&channel);

	if (status)
		return status;
	status = rushmore__channel_invoke(channel, RM_PTA_SET_POLICY, list,
					  &size);
	rushmore__channel_close(channel);
	return status;
}

static void fail(const char *what, enum rushmore_status status)
{
	if (status == RUSHMORE_E_NOT_ATTESTED)
		errx(1, "the unauthenticated firmware has no revocation list");
	errx(1, "%s%s: %s", what, rushmore_status_name(status),
	     rushmore_strerror(status));
}

/* Without the label, those sectors may be someone's filesystem. */
static int open_store(int access, const char *failure)
{
	char label[sizeof(RM_CARD_STORE_LABEL)];
	int card = open(CARD, access | O_CLOEXEC);

	if (card < 0 || pread(card, label, sizeof(label), RM_CARD_STORE) !=
				(ssize_t)sizeof(label))
		err(1, "%s: %s", failure, CARD);
	if (memcmp(label, RM_CARD_STORE_LABEL, sizeof(label)))
		errx(1, "%s: the card has no store", failure);
	return card;
}

/* An empty slot is fine, and so is one that is older than the list in force. */
static enum rushmore_status offer_slot(int card, unsigned int number)
{
	static union slot stored;
	enum rushmore_status status;

	if (pread(card, &stored, sizeof(stored), SLOT_OFFSET(number)) !=
	    (ssize_t)sizeof(stored))
		return RUSHMORE_E_BAD_POLICY;
	if (!stored.header.magic)
		return RUSHMORE_OK;
	if (stored.header.rule_count > RM_POLICY_MAX_RULES)
		return RUSHMORE_E_BAD_POLICY;
	status = offer(&stored, RM_POLICY_SIZE(stored.header.rule_count));
	return status == RUSHMORE_E_STALE_POLICY ? RUSHMORE_OK : status;
}

static void store(const union slot *list)
{
	int card = open_store(O_RDWR, NOT_STORED);
	/* If an earlier cut tore one slot, the other must be the last to go. */
	unsigned int first = offer_slot(card, 1) ? 1 : 0;

	for (unsigned int i = 0; i < SLOTS; i++)
		if (pwrite(card, list, sizeof(*list), SLOT_OFFSET(first ^ i)) !=
			    (ssize_t)sizeof(*list) ||
		    fsync(card))
			err(1, NOT_STORED);
	close(card);
}

void revocations_update(const char *path)
{
	static union slot list;
	FILE *file = fopen(path, "rb");
	enum rushmore_status status;
	struct stat link;
	size_t size;

	if (!file)
		err(1, "%s", path);
	size = fread(&list, 1, sizeof(list), file);
	if (ferror(file))
		err(1, "%s", path);
	if (!size)
		errx(1, "%s is empty", path);
	fclose(file);

	status = offer(&list, size);
	if (status)
		fail("", status);
	if (!lstat(CARD, &link))
		store(&list);
	puts("updated");
}

void revocations_restore(void)
{
	int card = open_store(O_RDONLY, "no list is restored");
	enum rushmore_status failure = RUSHMORE_OK;

	for (unsigned int number = 0; number < SLOTS; number++) {
		enum rushmore_status status = offer_slot(card, number);

		if (status)
			failure = status;
	}
	close(card);
	if (failure)
		fail("a stored copy of the list is refused: ", failure);
}
