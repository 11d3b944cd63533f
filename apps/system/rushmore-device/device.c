// SPDX-License-Identifier: BSD-2-Clause
/* Looks after the device itself: its identity, its revocation list and its modules. */
#include <err.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <string.h>

#include "modules.h"
#include "revocations.h"

static const char usage[] =
	"usage: rushmore-device identity [--full]\n"
	"       rushmore-device update FILE\n"
	"       rushmore-device restore\n"
	"       rushmore-device load FILE...\n"
	"       rushmore-device unload NAME | --request FILE\n"
	"       rushmore-device modules\n"
	"\n"
	"identity  prints the device's public key, for `rushmore enrol`; --full\n"
	"          adds the key that signs its receipts, for its certificate\n"
	"update    puts a list from `rushmore revoke` in force, and stores it\n"
	"restore   puts the stored list in force, as init does at each boot\n"
	"load      loads modules from `rushmore sign-module`, until the next reset\n"
	"unload    unloads one; a pinned one takes a request from `rushmore sign-unload`\n"
	"modules   prints the name, version, hash and rights of each that is loaded\n";

static void print_key(const char *label, const uint8_t key[RUSHMORE_KEY_SIZE])
{
	fputs(label, stdout);
	for (size_t i = 0; i < RUSHMORE_KEY_SIZE; i++)
		printf("%02x", key[i]);
	putchar('\n');
}

static void identity(bool full)
{
	struct rushmore_identity keys;
	enum rushmore_status status = rushmore_get_identity(&keys);

	if (status)
		errx(1, "%s: %s", rushmore_status_name(status),
		     rushmore_strerror(status));
	print_key("", keys.device_key);
	if (full)
		print_key("receipt-key ", keys.receipt_key);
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
	} else if (argc >= 3 && !strcmp(argv[1], "load")) {
		return modules_load(argv + 2);
	} else if (argc == 3 && !strcmp(argv[1], "unload")) {
		return modules_unload(argv[2]);
	} else if (argc == 4 && !strcmp(argv[1], "unload") &&
		   !strcmp(argv[2], "--request")) {
		return modules_unload_by_request(argv[3]);
	} else if (argc == 2 && !strcmp(argv[1], "modules")) {
		return modules_list();
	} else if (argc == 2 && !strcmp(argv[1], "--help")) {
		fputs(usage, stdout);
	} else {
		fputs(usage, stderr);
		return 2;
	}
	return 0;
}
