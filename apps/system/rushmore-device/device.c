// SPDX-License-Identifier: BSD-2-Clause
/* Looks after the device itself: its identity, its revocations, its images and its modules. */
#include <rushmore/admin.h>
#include <stdio.h>
#include <string.h>

#include "images.h"
#include "modules.h"
#include "refusal.h"
#include "revocations.h"

static const char usage[] =
	"usage: rushmore-device identity [--full]\n"
	"       rushmore-device report\n"
	"       rushmore-device sync [--install] URL\n"
	"       rushmore-device update FILE...\n"
	"       rushmore-device install FILE\n"
	"       rushmore-device good\n"
	"       rushmore-device restore\n"
	"       rushmore-device load FILE...\n"
	"       rushmore-device unload NAME | --request FILE\n"
	"       rushmore-device modules\n"
	"\n"
	"identity  prints the device's public key, for `rushmore enrol`; --full\n"
	"          adds the key that signs its receipts, for its certificate\n"
	"report    prints its image's version, its floors and its clock\n"
	"sync      takes the service's keyring, revocations and time, and reports to it;\n"
	"          --install also installs an image that it offers, and then exits with 3\n"
	"update    stores keys.rmk or revocations.rmr in the flash, and puts it in force\n"
	"install   writes a boot.fit to the other slot, for the next reset to try\n"
	"good      says that the running image works; no older one boots again\n"
	"restore   moves the list that release 0.1 kept on the card into the flash\n"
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

	check(rushmore_get_identity(&keys), "");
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
	} else if (argc == 2 && !strcmp(argv[1], "report")) {
		images_report();
	} else if (argc == 3 && !strcmp(argv[1], "sync")) {
		return images_sync(argv[2], false);
	} else if (argc == 4 && !strcmp(argv[1], "sync") &&
		   !strcmp(argv[2], "--install")) {
		return images_sync(argv[3], true);
	} else if (argc == 3 && !strcmp(argv[1], "install")) {
		images_install(argv[2]);
	} else if (argc == 2 && !strcmp(argv[1], "good")) {
		images_keep();
	} else if (argc >= 3 && !strcmp(argv[1], "update")) {
		for (int i = 2; i < argc; i++)
			revocations_update(argv[i]);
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
