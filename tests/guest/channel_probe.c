// SPDX-License-Identifier: BSD-2-Clause
/* Sends a request to show a picture, spoilt as asked, and prints the answer. */
#include <err.h>
#include <gate/call.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../../client-lib/display/ring.h"

static const char usage[] =
	"usage: channel-probe genuine|forged-mac|replay FILE [--hold]\n"
	"       channel-probe read-key|fingerprint\n";

static struct rushmore *rm;
static struct rm_wire_request message;
static struct rushmore__payload payload;

static void must(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static void build_request(const char *path)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	static struct rushmore__ring ring;
	struct rm_display_args args = { .view.zoom = 1 };
	struct rushmore__request request = { .service = service,
					     .command = RM_DECRYPT_AND_DISPLAY,
					     .args = &args,
					     .args_size = sizeof(args) };
	struct rushmore_content *content;
	struct rushmore__ticket ticket;
	struct rushmore__slot *slot;

	must(rushmore_connect(&rm));
	must(rushmore_open(rm, path, &content));
	must(rushmore__ring_load(&ring, content, 0, &slot));
	memcpy(args.frame.content, content->info.digest, RM_DIGEST_SIZE);
	payload = (struct rushmore__payload){
		&slot->buffer, 0, rm_sealed_frame_size(&content->header)
	};

	must(rushmore__session_take_counter(&ticket));
	must(rushmore__channel_build(rm->channel, &request, ticket.counter,
				     &message));
	rushmore__session_return_counter(&ticket);
}

static enum rushmore_status send_request(void)
{
	struct rm_wire_reply reply;

	return rushmore__channel_send(rm->channel, &message, &payload, &reply) ?:
		       reply.status;
}

static void probe(const char *how, const char *path)
{
	const uint32_t surface = 0;
	enum rushmore_status status;

	build_request(path);
	if (!strcmp(how, "forged-mac")) {
		message.mac[RM_MAC_SIZE - 1] ^= 1;
	} else if (!strcmp(how, "replay")) {
		must(send_request());
		must(rushmore__command(rm, RM_REMOVE, &surface, sizeof(surface),
				       NULL));
	} else if (strcmp(how, "genuine") != 0) {
		errx(2, "%s", usage);
	}
	status = send_request();
	must(rushmore_sync(rm));
	printf("%s: %s\n", rushmore_status_name(status),
	       rushmore_strerror(status));
}

/* Equal keys would give equal tags. */
static void print_fingerprint(void)
{
	uint8_t tag[RM_MAC_SIZE] = { 0 };

	if (rm_gate_mac_request(tag, "fingerprint", 11))
		errx(1, "the gate is shut");
	for (size_t i = 0; i < sizeof(tag); i++)
		printf("%02x", tag[i]);
	putchar('\n');
}

int main(int argc, char **argv)
{
	setbuf(stdout, NULL);
	if (argc == 2 && !strcmp(argv[1], "fingerprint")) {
		print_fingerprint();
	} else if (argc == 2 && !strcmp(argv[1], "read-key")) {
		print_fingerprint();
		printf("read %08x\n", *(volatile uint32_t *)RM_GATE_KEY_PAGE);
	} else if (argc == 3 || (argc == 4 && !strcmp(argv[3], "--hold"))) {
		probe(argv[1], argv[2]);
	} else {
		errx(2, "%s", usage);
	}
	if (argc == 4)
		pause();
	return 0;
}
