// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keyrings, lists, times and images in any order, with every key but the root stolen, and
 * with reboots and power cuts between them.
 */
#include <abi/pta.h>
#include <sodium.h>
#include <string.h>

#include "../../../platform/host/display.h"
#include "../../../platform/host/flash.h"
#include "../../../sandbox/keeper/tasks.h"
#include "../../../sandbox/tests/in_place.h"
#include "fuzz.h"

#define GENERATIONS 2
#define KEYS (RM_ROLES * GENERATIONS)
#define EPOCH 1000000

struct keyring {
	struct rm_keyring head;
	struct rm_key keys[KEYS];
	uint8_t signature[HAL_SIGNATURE_SIZE];
};

struct list {
	struct rm_policy head;
	struct rm_policy_rule rule;
	uint8_t signature[HAL_SIGNATURE_SIZE];
};

static uint8_t secrets[KEYS][crypto_sign_SECRETKEYBYTES], publics[KEYS][32];
static uint8_t root[32];

/* What the device has said yes to, and so must never go back on. */
static FUZZ_RESET struct {
	bool has_booted;
	struct keyring keyring;
	struct rm_report report;
	uint32_t image_version;
} known;

static void sign_as(unsigned int key, void *object, size_t size)
{
	uint8_t digest[HAL_SHA256_SIZE];

	size -= HAL_SIGNATURE_SIZE;
	crypto_hash_sha256(digest, object, size);
	crypto_sign_detached((uint8_t *)object + size, NULL, digest,
			     sizeof(digest), secrets[key]);
}

/* Key n has role n / GENERATIONS. One that a keyring leaves out has another key in its place. */
static bool is_trusted(unsigned int key, enum rm_role role)
{
	const struct rm_key *listed = &known.keyring.keys[key];

	return key / GENERATIONS == role &&
	       !memcmp(listed->key, publics[key], 32);
}

static enum rushmore_status report(struct rm_report *said)
{
	size_t size = sizeof(*said);

	return ch_handler()->manage(RM_PTA_REPORT, said, &size);
}

static void check_floors(void)
{
	const struct rm_report was = known.report;
	struct rm_report *now = &known.report;

	RULE(!report(now));
	RULE(now->image_floor >= was.image_floor &&
	     now->image_floor <= known.image_version);
	RULE(now->keyring_serial >= was.keyring_serial);
	RULE(now->list_generation > was.list_generation ||
	     (now->list_generation == was.list_generation &&
	      now->list_serial >= was.list_serial));
	RULE(now->keyring_serial == known.keyring.head.serial);
}

static void reboot(uint32_t version)
{
	struct rm_boot boot = { .image_version = version };

	host_flash.cut_after = host_flash.is_off = 0;
	memcpy(boot.root, root, sizeof(root));
	if (in_place_reboot(&boot, sizeof(boot))) {
		RULE(version < known.image_version &&
		     report(&(struct rm_report){ 0 }));
		boot.image_version = version = known.image_version;
		RULE(!in_place_reboot(&boot, sizeof(boot)));
	}
	RULE(version >= known.report.image_floor);
	known.image_version = version;
}

/* The power may fail while it is written. Returns whether it is in force afterwards. */
static bool offer(struct fuzz_step *step, const void *object, size_t size)
{
	const uint32_t sequence = keeper_state()->record.head.sequence.value;
	const struct ch_shared shared = fuzz_share(object, size);
	bool is_taken;

	/* A record has some 2,500 bytes, of which the last 32 make it count. */
	if (fuzz_one_in(step, 4))
		host_flash.cut_after =
			fuzz_one_in(step, 2) ?
				1 + fuzz_byte(step) * 10 :
				tr_record_size(&keeper_state()->record) - 40 +
					fuzz_byte(step) % 90;
	is_taken = !ch_policy_set(shared);
	free(shared.bytes);
	host_flash.cut_after = 0;
	if (!host_flash.is_off)
		return is_taken;
	reboot(known.image_version);
	return keeper_state()->record.head.sequence.value > sequence;
}

static void offer_keyring(struct fuzz_step *step)
{
	struct keyring it = { .head = { RM_KEYRING_MAGIC, RM_TRUST_VERSION,
					KEYS, 1 + fuzz_byte(step) % 8,
					.issued = EPOCH } };
	const bool is_roots = !fuzz_one_in(step, 8);

	for (unsigned int key = 0; key < KEYS; key++) {
		it.keys[key] = (struct rm_key){
			.role = key / GENERATIONS,
			1 + key % GENERATIONS,
			EPOCH + (fuzz_one_in(step, 8) ? 3000 : 900000)
		};
		if (fuzz_one_in(step, 6))
			it.keys[key].generation += GENERATIONS;
		else
			memcpy(it.keys[key].key, publics[key], 32);
	}
	if (is_roots)
		fuzz_sign(&it, sizeof(it));
	else
		sign_as(fuzz_byte(step) % KEYS, &it, sizeof(it));
	if (fuzz_one_in(step, 8))
		fuzz_spoil(step, &it, sizeof(it));
	if (!offer(step, &it, sizeof(it)))
		return;
	RULE(fuzz_is_signed(&it, sizeof(it)) &&
	     it.head.serial >= known.keyring.head.serial);
	if (it.head.serial > known.keyring.head.serial)
		known.keyring = it;
}

static void offer_list(struct fuzz_step *step)
{
	const unsigned int key =
		fuzz_mostly(step, RM_ROLE_REVOCATIONS * GENERATIONS +
					  fuzz_one_in(step, 4)) %
		KEYS;
	struct list it = { .head = { RM_POLICY_MAGIC, RM_POLICY_VERSION, 1,
				     1 + fuzz_byte(step) % 8 },
			   .rule = { "x", .flags = fuzz_byte(step) % 4 } };

	sign_as(key, &it, sizeof(it));
	if (offer(step, &it, sizeof(it)))
		RULE(is_trusted(key, RM_ROLE_REVOCATIONS) &&
		     it.rule.flags <= RM_POLICY_CONTENT);
}

static void offer_time(struct fuzz_step *step)
{
	const unsigned int key =
		fuzz_mostly(step, RM_ROLE_SERVICE * GENERATIONS +
					  fuzz_one_in(step, 4)) %
		KEYS;
	struct rm_time it = { RM_TIME_MAGIC,
			      RM_TRUST_VERSION,
			      EPOCH + 40 * fuzz_byte(step),
			      { 0 } };
	struct rm_offer image = { .magic = RM_OFFER_MAGIC, RM_TRUST_VERSION };
	const uint32_t erases = host_flash.erases,
		       stored = keeper_state()->record.clock;

	sign_as(key, &it, sizeof(it));
	sign_as(key, &image, sizeof(image));
	if (fuzz_one_in(step, 4) ? offer(step, &image, sizeof(image)) :
				   offer(step, &it, sizeof(it)))
		RULE(is_trusted(key, RM_ROLE_SERVICE) &&
		     (host_flash.erases == erases ||
		      keeper_state()->record.clock >=
			      stored + RM_WRITE_SECONDS));
}

/* And an app that was launched under a key gets nothing once that key has gone. */
static void ask(struct fuzz_step *step)
{
	const unsigned int key = fuzz_byte(step) % KEYS;
	const struct rm_caller caller = { .signer = 2 + key % GENERATIONS };
	struct tr_voucher voucher = {
		.kind = fuzz_one_in(step, 2),
		.name = "y",
		.expires = fuzz_one_in(step, 2) * (EPOCH + 40 * fuzz_byte(step))
	};
	uint8_t object[128] = { 0 };
	struct sb_errand errand = { SB_IDENTIFY, object, 64,
				    object,	 64,	 .caller = &caller };

	check_floors();
	sign_as(key, object, sizeof(object));
	if (!sb_vouch(&voucher, object, sizeof(object)))
		RULE(is_trusted(key, voucher.kind == TR_CODE ?
					     RM_ROLE_APPS :
					     RM_ROLE_CONTENT) &&
		     known.keyring.keys[key].expires > known.report.clock &&
		     (!voucher.expires ||
		      voucher.expires > known.report.clock));
	if (!sb_ask_keeper(&errand))
		RULE(is_trusted(key % GENERATIONS, RM_ROLE_APPS));
}

static void step_trust(struct fuzz_step *step, uint8_t kind)
{
	uint8_t noise[FUZZ_STEP_SIZE];

	if (!known.has_booted)
		reboot(known.has_booted = true);
	if (kind < 50 || !known.keyring.head.serial) {
		offer_keyring(step);
	} else if (kind < 100) {
		offer_list(step);
	} else if (kind < 140) {
		offer_time(step);
	} else if (kind < 160) {
		offer(step, &(uint32_t){ RM_GOOD_MAGIC }, sizeof(uint32_t));
	} else if (kind < 185) {
		reboot(fuzz_byte(step) % 4);
	} else if (kind < 195) {
		fuzz_fill(step, noise, sizeof(noise));
		offer(step, noise, fuzz_byte(step) % sizeof(noise));
	} else {
		ask(step);
	}
	check_floors();
}

static void prepare(void)
{
	uint8_t unwanted[crypto_sign_SECRETKEYBYTES];

	fuzz_prepare_apps();
	crypto_sign_seed_keypair(root, unwanted, (uint8_t[32]){ 0 });
	for (uint8_t key = 0; key < KEYS; key++)
		crypto_sign_seed_keypair(publics[key], secrets[key],
					 (uint8_t[32]){ 1, key });
}

FUZZ_TARGET(trust) = {
	"trust",
	"keyrings, revocations, time and the image's floor, across reboots and power cuts",
	prepare,
	step_trust,
};
