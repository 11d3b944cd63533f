// SPDX-License-Identifier: BSD-2-Clause
#include "images.h"

#include <err.h>
#include <inttypes.h>
#include <rushmore/admin.h>
#include <rushmore/service.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "refusal.h"

static const char *yes_or_no(bool is_so)
{
	return is_so ? "yes" : "no";
}

void images_report(void)
{
	struct rushmore_report it;
	char hash[2 * sizeof(it.image_hash) + 1];

	check(rushmore_get_report(NULL, &it), "");
	printf("version: %u\nhash: %s\nslot: %d\nfloor: %u\n", it.image_version,
	       sodium_bin2hex(hash, sizeof(hash), it.image_hash,
			      sizeof(it.image_hash)),
	       1 + it.is_in_second_slot, it.image_floor);
	printf("trial: %s\nrelease: %s\nclosed: %s\n",
	       yes_or_no(it.is_on_trial), yes_or_no(it.is_release),
	       yes_or_no(it.is_closed));
	printf("keyring: %u\nrevocations: %" PRIu64 "\nclock: %u\n",
	       it.keyring_serial, it.list_serial, it.clock);
}

void images_keep(void)
{
	struct rushmore_report report;

	check(rushmore_keep_image(), "");
	check(rushmore_get_report(NULL, &report), "");
	printf("version %u has proved good\n", report.image_version);
}

static void *allocate(size_t size)
{
	void *image = malloc(size);

	if (!image)
		err(1, "no room for the image");
	return image;
}

static void install(void *image, size_t size)
{
	uint32_t version;

	check(rushmore_install_image(image, size, CARD), "not installed: ");
	check(rushmore_get_other_image(CARD, &version), "");
	free(image);
	printf("installed version %u\n", version);
}

void images_install(const char *path)
{
	void *image = allocate(RUSHMORE_MAX_IMAGE_SIZE + 1);
	FILE *file = fopen(path, "rb");
	const size_t size =
		file ? fread(image, 1, RUSHMORE_MAX_IMAGE_SIZE + 1, file) : 0;

	if (!file || ferror(file))
		err(1, "%s", path);
	fclose(file);
	install(image, size);
}

static int take(const char *url, const struct rushmore_offer *offer)
{
	uint8_t hash[sizeof(offer->hash)];
	uint32_t other;
	void *image;

	check(rushmore_get_other_image(CARD, &other), "not installed: ");
	if (other == offer->version) {
		printf("version %u is installed, and is not running\n", other);
		return 0;
	}
	image = allocate(offer->size);
	check(rushmore_download_image(url, offer, image), "not installed: ");
	crypto_hash_sha256(hash, image, offer->size);
	if (memcmp(hash, offer->hash, sizeof(hash)) != 0)
		errx(1,
		     "not installed: the image is not the one that the service offered");
	install(image, offer->size);
	return EXIT_INSTALLED;
}

/* A device that refuses the service's keyring may need the very image that is offered. */
int images_sync(const char *url, bool installs)
{
	struct rushmore_offer offer;
	const enum rushmore_status status = rushmore_sync_device(url, &offer);

	if (offer.version && installs && take(url, &offer))
		return EXIT_INSTALLED;
	check(status, "");
	if (offer.version && !installs)
		printf("version %u is offered\n", offer.version);
	return 0;
}
