// SPDX-License-Identifier: BSD-2-Clause
/* Gives the secure world revocation lists, which only it judges. */
#include <abi/card.h>
#include <abi/policy.h>
#include <errno.h>
#include <fcntl.h>
#include <rushmore/admin.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ask.h"

#define SLOTS 2
#define SLOT_OFFSET(n) \
	(RM_CARD_STORE + RM_CARD_SECTOR + (off_t)(n)*RM_CARD_SLOT_SIZE)

struct store {
	int card;
	union {
		struct rm_policy header;
		uint8_t bytes[RM_CARD_SLOT_SIZE];
	} slot; /* the one last read */
};

_Static_assert(RM_POLICY_SIZE(RM_POLICY_MAX_RULES) <
			       RUSHMORE_MAX_REVOCATIONS_SIZE &&
		       RUSHMORE_MAX_REVOCATIONS_SIZE <= RM_CARD_SLOT_SIZE,
	       "a slot holds any list");

static enum rushmore_status offer(const void *list, size_t size)
{
	return rushmore__ask(RM_PTA_SET_POLICY, (void *)list, &size);
}

static void close_store(struct store *store)
{
	int cause = errno;

	if (store->card >= 0)
		close(store->card);
	free(store);
	errno = cause;
}

/* Without the label, those sectors may be someone's filesystem. */
static bool has_label(int card)
{
	char label[sizeof(RM_CARD_STORE_LABEL)];
	ssize_t size = pread(card, label, sizeof(label), RM_CARD_STORE);

	if (size >= 0)
		errno = EMEDIUMTYPE;
	return size == (ssize_t)sizeof(label) &&
	       !memcmp(label, RM_CARD_STORE_LABEL, sizeof(label));
}

/* NULL if it fails, with the cause in errno. */
static struct store *open_store(const char *path)
{
	struct store *store = malloc(sizeof(*store));

	if (!store)
		return NULL;
	store->card = open(path, O_RDONLY | O_CLOEXEC);
	if (store->card >= 0 && has_label(store->card))
		return store;
	close_store(store);
	return NULL;
}

/* An empty slot is fine, and so is one that is older than the list in force. */
static enum rushmore_status offer_slot(struct store *store, unsigned int number)
{
	const struct rm_policy *list = &store->slot.header;
	enum rushmore_status status;

	if (pread(store->card, &store->slot, sizeof(store->slot),
		  SLOT_OFFSET(number)) != (ssize_t)sizeof(store->slot))
		return RUSHMORE_E_BAD_POLICY;
	if (!list->magic)
		return RUSHMORE_OK;
	if (list->rule_count > RM_POLICY_MAX_RULES)
		return RUSHMORE_E_BAD_POLICY;
	status = offer(store->slot.bytes, RM_POLICY_SIZE(list->rule_count));
	return status == RUSHMORE_E_STALE_POLICY ? RUSHMORE_OK : status;
}

enum rushmore_status rushmore_update_revocations(const void *list, size_t size,
						 const char *card)
{
	(void)card;
	return size && size < RUSHMORE_MAX_REVOCATIONS_SIZE ?
		       offer(list, size) :
		       RUSHMORE_E_BAD_POLICY;
}

enum rushmore_status rushmore_restore_revocations(const char *card)
{
	struct store *store = open_store(card);
	enum rushmore_status failure = RUSHMORE_OK;

	if (!store)
		return RUSHMORE_E_FILE;
	for (unsigned int number = 0; number < SLOTS; number++) {
		enum rushmore_status status = offer_slot(store, number);

		if (status)
			failure = status;
	}
	close_store(store);
	return failure;
}
