// SPDX-License-Identifier: BSD-2-Clause
/* Looks after the device itself: its identity, and the revocation list. */
#include <err.h>
#include <rushmore.h>
#include <stdio.h>
#include <string.h>

#include "channel.h"
#include "revocations.h"

#define KEY_SIZE 32

static const char usage[] =
	"usage: rushmore-device identity [--full]\n"
	"       rushmore-device update FILE\n"
	"       rushmore-device restore\n"
	"\n"
	"identity  prints the device's public key, for `rushmore enrol`; --full\n"
	"          adds the key that signs its receipts, for its certificate\n"
	"update    puts a list from `rushmore revoke` in force, and stores it\n"
	"restore   puts the stored list in force, as init does at each boot\n";

static void invoke(enum rm_pta_command command, void *data, size_t size)
{
	struct rushmore__channel *channel;
	enum rushmore_status status = rushmore__channel_open_plain(&channel);

	if (!status)
		status =
			rushmore__channel_invoke(channel, command, data, &size);
	if (status)
		errx(1, "%s: %s", rushmore_status_name(status),
		     rushmore_strerror(status));
	rushmore__channel_close(channel);
}

static void print_key(const char *label, const uint8_t key[KEY_SIZE])
{
	fputs(label, stdout);
	for (size_t i = 0; i < KEY_SIZE; i++)
		printf("%02x", key[i]);
	putchar('\n');
}

static void identity(bool full)
{
	uint8_t keys[2][KEY_SIZE];

	invoke(RM_PTA_IDENTITY, keys, full ? sizeof(keys) : sizeof(keys[0]));
	print_key("", keys[0]);
	if (full)
		print_key("receipt-key ", keys[1]);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "identity")) {
		identity(false);
	} else if (argc == 3 && !strcmp(argv[1], "identity") &&
		   !strcmp(argv[2], "--full")) {
		identity(true);
	} else if (argc == 3 && !strcmp(argv[1], "update")) {
		revocations_update(argv[2]);
	} else if (argc == 2 && !strcmp(argv[1], "restore")) {
		revocations_restore();
	} else if (argc == 2 && !strcmp(argv[1], "--help")) {
		fputs(usage, stdout);
	} else {
		fputs(usage, stderr);
		return 2;
	}
	return 0;
}
