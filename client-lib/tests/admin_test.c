// SPDX-License-Identifier: BSD-2-Clause
/* rushmore/admin.h, over a stand-in for the channel and the secure world. */
#include <abi/card.h>
#include <abi/counters.h>
#include <abi/policy.h>
#include <abi/trust.h>
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../channel/channel.h"
#include "case.h"

#define CARD "card"
#define SLOT(n) (RM_CARD_STORE + RM_CARD_SECTOR + (n)*RM_CARD_SLOT_SIZE)

/* Each byte of a good signature is the serial number. */
struct list {
	struct rm_policy header;
	uint8_t signature[64];
};

static enum rushmore_status open_failure;
static int channels;
static size_t answer_size = SIZE_MAX;
static uint64_t in_force;
static struct rm_report running = { .image_version = 3, .image_floor = 3 };
static int write_to_cut; /* counted from 1 */
static char *proc_42; /* NULL for a kernel that has no such files */

enum rushmore_status
rushmore__channel_open_plain(struct rushmore__channel **channel)
{
	*channel = NULL;
	channels += !open_failure;
	return open_failure;
}

void rushmore__channel_close(struct rushmore__channel *channel)
{
	(void)channel;
	channels--;
}

static struct list signed_list(uint8_t serial)
{
	struct list list = { .header = { RM_POLICY_MAGIC, RM_POLICY_VERSION, 0,
					 serial } };

	memset(list.signature, serial, sizeof(list.signature));
	return list;
}

static enum rushmore_status set_policy(const struct list *list, size_t size)
{
	struct list genuine;

	if (size != sizeof(*list))
		return RUSHMORE_E_BAD_POLICY;
	genuine = signed_list((uint8_t)list->header.serial);
	if (memcmp(list, &genuine, size))
		return RUSHMORE_E_BAD_SIGNATURE;
	if (list->header.serial < in_force)
		return RUSHMORE_E_STALE_POLICY;
	in_force = list->header.serial;
	return RUSHMORE_OK;
}

/* Word n of an answer is its command times 100, plus n. */
enum rushmore_status rushmore__channel_invoke(struct rushmore__channel *channel,
					      enum rm_pta_command command,
					      void *data, size_t *size)
{
	(void)channel;
	if (command == RM_PTA_SET_POLICY)
		return set_policy(data, *size);
	if (command == RM_PTA_REPORT)
		return memcpy(data, &running, *size), RUSHMORE_OK;
	if (*size > answer_size)
		*size = answer_size;
	for (uint32_t n = 0; n < *size / sizeof(n); n++)
		memcpy((char *)data + n * sizeof(n),
		       &(uint32_t){ command * 100 + n }, sizeof(n));
	return RUSHMORE_OK;
}

ssize_t __real_pwrite(int fd, const void *bytes, size_t size, off_t offset);

/* A power cut leaves only the start of a write. */
ssize_t __wrap_pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
	return __real_pwrite(fd, bytes,
			     --write_to_cut ? size : sizeof(struct rm_policy),
			     offset);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
	errno = ENOENT;
	if (!proc_42 || strcmp(path, "/proc/42/arch_status"))
		return NULL;
	return fmemopen(proc_42, strlen(proc_42), mode);
}

int __wrap_access(const char *path, int mode)
{
	CHECK(!strcmp(path, RM_PROC_ATTESTATION) && mode == F_OK);
	return proc_42 ? 0 : -1;
}

static void write_card(off_t offset, const void *bytes, size_t size)
{
	int card = open(CARD, O_WRONLY | O_CREAT, 0600);

	CHECK(card >= 0 && !ftruncate(card, RM_CARD_SIZE));
	CHECK(__real_pwrite(card, bytes, size, offset) == (ssize_t)size);
	close(card);
}

static void new_card(void)
{
	unlink(CARD);
	write_card(RM_CARD_STORE, RM_CARD_STORE_LABEL,
		   sizeof(RM_CARD_STORE_LABEL));
	in_force = 0;
}

static bool card_has(off_t offset, const void *expected, size_t size)
{
	uint8_t bytes[4096];
	int card = open(CARD, O_RDONLY);

	CHECK(card >= 0 && pread(card, bytes, size, offset) == (ssize_t)size);
	close(card);
	return !memcmp(bytes, expected, size);
}

static void keep_as_release_1(uint8_t serial)
{
	const struct list list = signed_list(serial);

	write_card(SLOT(0), &list, sizeof(list));
	write_card(SLOT(1), &list, sizeof(list));
}

static enum rushmore_status update(uint8_t serial, const char *card)
{
	struct list list = signed_list(serial);

	return rushmore_update_revocations(&list, sizeof(list), card);
}

static enum rushmore_status reboot(void)
{
	in_force = 0;
	return rushmore_restore_revocations(CARD);
}

CASE(the_identity_is_the_device_key_and_then_the_receipt_key)
{
	struct rushmore_identity identity;

	CHECK(!rushmore_get_identity(&identity));
	CHECK(identity.device_key[0] == 200 && identity.receipt_key[0] == 208);
	answer_size = RUSHMORE_KEY_SIZE;
	CHECK(rushmore_get_identity(&identity) == RUSHMORE_E_BAD_REPLY);
}

CASE(each_counter_has_its_name_and_value)
{
	struct rushmore_counters counters;

	CHECK(!rushmore_get_counters(&counters));
	CHECK(counters.count * sizeof(uint32_t) == sizeof(struct rm_counters));
	CHECK(!strcmp(counters.all[1].name, "launches"));
	CHECK(!strcmp(counters.all[1].meaning, "apps attested"));
	for (size_t i = 0; i < counters.count; i++)
		CHECK(counters.all[i].value == 300 + i);
	answer_size = sizeof(uint32_t);
	CHECK(!rushmore_get_counters(&counters));
	CHECK(counters.all[0].value == 300 && counters.all[1].value == 0);
}

CASE(a_missing_secure_world_is_reported)
{
	struct rushmore_identity identity;
	struct rushmore_counters counters;

	new_card();
	open_failure = RUSHMORE_E_NO_DEVICE;
	CHECK(rushmore_get_identity(&identity) == open_failure);
	CHECK(rushmore_get_counters(&counters) == open_failure);
	CHECK(counters.count == 0);
	CHECK(update(1, CARD) == open_failure);
}

CASE(an_attestation_gives_its_reason_and_address)
{
	struct rushmore_attestation found;

	CHECK(rushmore_get_attestation(42, &found) == RUSHMORE_E_FILE);
	CHECK(errno == ENOTSUP);
	proc_42 = "AVX512_elapsed_ms:\t-1\n";
	CHECK(rushmore_get_attestation(42, &found) == RUSHMORE_E_FILE);
	CHECK(errno == ENOTSUP);
	proc_42 = "7 0xb6f01000\n";
	CHECK(!rushmore_get_attestation(42, &found));
	CHECK(found.reason == RUSHMORE_E_FOREIGN_CODE);
	CHECK(found.address == 0xb6f01000);
	proc_42 = "0 0x00000000\n";
	CHECK(!rushmore_get_attestation(42, &found));
	CHECK(!found.reason && !found.address && !found.shielded);
	proc_42 = "0 0x00000000\nshielded 54 0x00005412\n";
	CHECK(!rushmore_get_attestation(42, &found));
	CHECK(!found.reason && found.shielded);
	CHECK(found.unlisted_call == 54 && found.unlisted_request == 0x5412);
	CHECK(rushmore_get_attestation(43, &found) == RUSHMORE_E_FILE);
	CHECK(errno == ENOENT);
}

CASE(a_list_from_the_card_is_offered_and_may_be_the_older)
{
	new_card();
	CHECK(!reboot() && in_force == 0);
	keep_as_release_1(3);
	CHECK(!reboot() && in_force == 3);
	CHECK(!update(4, NULL) && !rushmore_restore_revocations(CARD) &&
	      in_force == 4);
}

CASE(a_refused_list_changes_nothing)
{
	static const uint64_t huge[RUSHMORE_MAX_REVOCATIONS_SIZE];
	struct list forged = signed_list(9);

	new_card();
	forged.signature[0]++;
	CHECK(!update(5, CARD) && update(4, CARD) == RUSHMORE_E_STALE_POLICY);
	CHECK(rushmore_update_revocations(&forged, sizeof(forged), CARD) ==
	      RUSHMORE_E_BAD_SIGNATURE);
	CHECK(rushmore_update_revocations(huge, sizeof(huge), CARD) ==
	      RUSHMORE_E_BAD_POLICY);
	CHECK(rushmore_update_revocations(NULL, 0, CARD) ==
	      RUSHMORE_E_BAD_POLICY);
	CHECK(in_force == 5);
}

CASE(a_card_with_no_store_is_not_read)
{
	CHECK(reboot() == RUSHMORE_E_FILE && errno == ENOENT);
	write_card(RM_CARD_STORE, "a filesystem", 12);
	CHECK(reboot() == RUSHMORE_E_FILE && errno == EMEDIUMTYPE);
	CHECK(!truncate(CARD, 0));
	CHECK(reboot() == RUSHMORE_E_FILE && errno == EMEDIUMTYPE);
}

CASE(a_slot_that_claims_too_many_rules_is_passed_over)
{
	new_card();
	keep_as_release_1(1);
	write_card(SLOT(0) + offsetof(struct rm_policy, rule_count), "\xff\xff",
		   2);
	CHECK(reboot() == RUSHMORE_E_BAD_POLICY && in_force == 1);
}

static uint32_t image[1024];

static enum rushmore_status install(uint32_t version)
{
	memset(image, (int)version, sizeof(image));
	image[0] = htobe32(0xd00dfeed);
	image[1] = htobe32(sizeof(image) - RM_CARD_SIGNATURE_SIZE);
	image[RM_CARD_FIT_VERSION / 4] = htobe32(version);
	return rushmore_install_image(image, sizeof(image), CARD);
}

static uint32_t other_version(void)
{
	uint32_t version;

	CHECK(!rushmore_get_other_image(CARD, &version));
	return version;
}

CASE(an_image_goes_to_the_slot_that_is_not_running)
{
	new_card();
	CHECK(other_version() == 0 && !install(4) && other_version() == 4);
	CHECK(card_has(RM_CARD_SECOND_FIT, image, sizeof(image)));
	CHECK(card_has(RM_CARD_FIT, (uint8_t[64]){ 0 }, 64));
	running.flags = RM_BOOT_SECOND_SLOT;
	CHECK(!install(5) && card_has(RM_CARD_FIT, image, sizeof(image)));
}

CASE(a_slot_that_was_cut_short_names_no_version)
{
	new_card();
	for (int write = 2; write <= 3; write++) {
		CHECK(!install(4));
		write_to_cut = write;
		CHECK(install(5) == RUSHMORE_E_FILE && other_version() == 0);
	}
}

CASE(an_image_never_replaces_the_way_back_or_any_data)
{
	const uint32_t grown[15] = { [1] = 32769, [6] = 2, [14] = 0xef53 };

	new_card();
	CHECK(install(3) == RUSHMORE_E_TOO_OLD);
	CHECK(rushmore_install_image(image, sizeof(image) - 1, CARD) ==
	      RUSHMORE_E_BAD_IMAGE);
	running = (struct rm_report){ .flags = RM_BOOT_ON_TRIAL,
				      .image_version = 3 };
	CHECK(install(4) == RUSHMORE_E_ON_TRIAL);
	running.image_floor = 3;
	write_card(RM_CARD_DATA + 1024, grown, sizeof(grown));
	CHECK(install(4) == RUSHMORE_E_FILE && errno == ENOSPC);
	new_card();
	CHECK(!truncate(CARD, RM_CARD_SECOND_FIT));
	CHECK(install(4) == RUSHMORE_E_FILE && errno == ENOSPC);
	CHECK(other_version() == 0);
}

int main(int argc, char **argv)
{
	void (*run)(void) = argc == 2 ? dlsym(RTLD_DEFAULT, argv[1]) : NULL;

	CHECK(run);
	run();
	CHECK(channels == 0);
	return 0;
}
