// SPDX-License-Identifier: BSD-2-Clause
/* Looks after the device itself: its identity, and the revocation list. */
#include <channel/policy.h>
#include <err.h>
#include <rushmore.h>
#include <stdio.h>
#include <string.h>

#include "channel.h"

#define KEY_SIZE 32

static const char usage[] =
	"usage: rushmore-device identity [--full]\n"
	"       rushmore-device update FILE\n"
	"\n"
	"identity  prints the device's public key, for `rushmore enrol`; --full\n"
	"          adds the key that signs its receipts, for its certificate\n"
	"update    puts a list from `rushmore revoke` in force until reset\n";

static void invoke(enum rm_pta_command command, void *data, size_t size)
{
	struct rm_channel *channel;
	enum rushmore_status status = rm_channel_open_plain(&channel);

	if (!status)
		status = rm_channel_invoke(channel, command, data, &size);
	if (status == RUSHMORE_E_NOT_ATTESTED)
		errx(1, "the unauthenticated firmware has no revocation list");
	if (status)
		errx(1, "%s: %s", rushmore_status_name(status),
		     rushmore_strerror(status));
	rm_channel_close(channel);
}

static void print_key(const char *label, const uint8_t key[KEY_SIZE])
{
	fputs(label, stdout);
	for (size_t i = 0; i < KEY_SIZE; i++)
		printf("%02x", key[i]);
	putchar('\n');
}

/* A reader that knows only the first key takes the second for a comment. */
static void identity(bool full)
{
	uint8_t keys[2][KEY_SIZE];

	invoke(RM_PTA_IDENTITY, keys, full ? sizeof(keys) : sizeof(keys[0]));
	print_key("", keys[0]);
	if (full)
		print_key("# receipt-key ", keys[1]);
}

static void update(const char *path)
{
	/* One byte more, so that a list that is too long is refused whole. */
	static uint8_t list[RM_POLICY_SIZE(RM_POLICY_MAX_RULES) + 1];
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
	invoke(RM_PTA_SET_POLICY, list, size);
	puts("updated");
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "identity")) {
		identity(false);
	} else if (argc == 3 && !strcmp(argv[1], "identity") &&
		   !strcmp(argv[2], "--full")) {
		identity(true);
	} else if (argc == 3 && !strcmp(argv[1], "update")) {
		update(argv[2]);
	} else if (argc == 2 && !strcmp(argv[1], "--help")) {
		fputs(usage, stdout);
	} else {
		fputs(usage, stderr);
		return 2;
	}
	return 0;
}
