// SPDX-License-Identifier: BSD-2-Clause
/* The running image, and the card's other slot. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#include <abi/card.h>
#include <abi/trust.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <rushmore/admin.h>
#include <string.h>
#include <unistd.h>

#include "ask.h"

#define FIT_MAGIC 0xd00dfeed

#define EXT2_SUPERBLOCK 1024
#define EXT2_MAGIC 0xef53
/* Words of the superblock. */
enum {
	EXT2_BLOCKS = 1,
	EXT2_BLOCK_SHIFT = 6,
	EXT2_MAGIC_WORD = 14,
	EXT2_WORDS
};

_Static_assert(sizeof(struct rm_report) == RUSHMORE_REPORT_SIZE &&
		       RM_CARD_FIT_SIZE == RUSHMORE_MAX_IMAGE_SIZE,
	       "they are the same");

enum rushmore_status rushmore_get_report(const uint8_t nonce[32],
					 struct rushmore_report *report)
{
	struct rm_report said = { 0 };
	size_t size = sizeof(said);
	enum rushmore_status status;

	if (nonce)
		memcpy(said.nonce, nonce, sizeof(said.nonce));
	status = rushmore__ask(RM_PTA_REPORT, &said, &size);
	if (status || size != sizeof(said))
		return status ?: RUSHMORE_E_BAD_REPLY;
	*report = (struct rushmore_report){
		.image_version = said.image_version,
		.image_floor = said.image_floor,
		.keyring_serial = said.keyring_serial,
		.clock = said.clock,
		.list_serial = said.list_serial,
		.is_release = said.flags & RM_BOOT_RELEASE,
		.is_closed = said.flags & RM_BOOT_CLOSED,
		.is_on_trial = said.flags & RM_BOOT_ON_TRIAL,
		.is_in_second_slot = said.flags & RM_BOOT_SECOND_SLOT,
	};
	memcpy(report->image_hash, said.image_hash, sizeof(said.image_hash));
	memcpy(report->signed_bytes, &said, sizeof(said));
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_keep_image(void)
{
	uint32_t good = RM_GOOD_MAGIC;

	return rushmore__ask(RM_PTA_SET_POLICY, &good,
			     &(size_t){ sizeof(good) });
}

static uint32_t header_word(const void *image, size_t offset)
{
	uint32_t word;

	memcpy(&word, (const uint8_t *)image + offset, sizeof(word));
	return be32toh(word);
}

static off_t other_slot(const struct rushmore_report *report)
{
	return report->is_in_second_slot ? RM_CARD_FIT : RM_CARD_SECOND_FIT;
}

static enum rushmore_status close_card(int card, bool went_well)
{
	const int cause = errno;

	if (card >= 0)
		close(card);
	errno = cause;
	return went_well ? RUSHMORE_OK : RUSHMORE_E_FILE;
}

enum rushmore_status rushmore_get_other_image(const char *path,
					      uint32_t *version)
{
	uint8_t header[RM_CARD_SECTOR] = { 0 };
	struct rushmore_report report;
	enum rushmore_status status = rushmore_get_report(NULL, &report);
	int card;

	*version = 0;
	if (status)
		return status;
	card = open(path, O_RDONLY | O_CLOEXEC);
	status = close_card(card,
			    card >= 0 && pread(card, header, sizeof(header),
					       other_slot(&report)) >= 0);
	if (header_word(header, 0) == FIT_MAGIC)
		*version = header_word(header, RM_CARD_FIT_VERSION);
	return status;
}

/* The data partition of release 0.1 ran to the end of the card, and may have been grown. */
static bool has_room(int card, off_t end)
{
	uint32_t words[EXT2_WORDS] = { 0 };

	if (pread(card, words, sizeof(words), RM_CARD_DATA + EXT2_SUPERBLOCK) <
	    0)
		return false;
	errno = ENOSPC;
	return lseek(card, 0, SEEK_END) >= end &&
	       (end <= RM_CARD_DATA ||
		(uint16_t)words[EXT2_MAGIC_WORD] != EXT2_MAGIC ||
		(uint64_t)words[EXT2_BLOCKS]
				<< (10 + words[EXT2_BLOCK_SHIFT] % 8) <=
			RM_CARD_SECOND_FIT - RM_CARD_DATA);
}

static bool write_through(int card, const void *bytes, size_t size, off_t at)
{
	/* A short write sets no errno. */
	errno = ENOSPC;
	return pwrite(card, bytes, size, at) == (ssize_t)size && !fsync(card);
}

/* The first sector goes last, so a slot that names a version holds all of it. */
static bool write_slot(int card, off_t slot, const uint8_t *image, size_t size)
{
	static const uint8_t blank[RM_CARD_SECTOR];

	return has_room(card, slot + (off_t)size) &&
	       write_through(card, blank, sizeof(blank), slot) &&
	       write_through(card, image + RM_CARD_SECTOR,
			     size - RM_CARD_SECTOR, slot + RM_CARD_SECTOR) &&
	       write_through(card, image, RM_CARD_SECTOR, slot);
}

enum rushmore_status rushmore_install_image(const void *image, size_t size,
					    const char *path)
{
	struct rushmore_report report;
	const enum rushmore_status status = rushmore_get_report(NULL, &report);
	int card;

	if (status)
		return status;
	if (size < RM_CARD_SECTOR || size > RM_CARD_FIT_SIZE ||
	    header_word(image, 0) != FIT_MAGIC ||
	    header_word(image, sizeof(uint32_t)) !=
		    size - RM_CARD_SIGNATURE_SIZE)
		return RUSHMORE_E_BAD_IMAGE;
	if (header_word(image, RM_CARD_FIT_VERSION) <= report.image_version)
		return RUSHMORE_E_TOO_OLD;
	if (report.is_on_trial && report.image_floor < report.image_version)
		return RUSHMORE_E_ON_TRIAL;
	card = open(path, O_RDWR | O_CLOEXEC);
	return close_card(card,
			  card >= 0 && write_slot(card, other_slot(&report),
						  image, size));
}
