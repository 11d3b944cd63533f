// SPDX-License-Identifier: BSD-2-Clause
/* Sends requests that are given byte for byte. */
#include <err.h>
#include <rushmore.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "../../../client-lib/channel/channel.h"

static const char usage[] =
	"usage: rushmore-raw [--mac] FILE...\n"
	"\n"
	"Sends each file as a request, and prints its status and any result in\n"
	"hex. A file is the 248 bytes of abi/wire.h's struct rm_wire_request\n"
	"(zeros are added to a shorter one), and then any payload. Exits with 1\n"
	"if a request was refused.\n"
	"\n"
	"  --mac  fill in the version, session, counter and MAC, as an attested\n"
	"         app named rushmore-show\n";

_Static_assert(sizeof(struct rm_wire_request) == 248, "as the usage says");

static struct rushmore__channel *channel;

static void read_request(const char *path, struct rm_wire_request *message,
			 struct rushmore__buffer *payload)
{
	FILE *file = fopen(path, "rb");
	enum rushmore_status status;
	struct stat about;
	size_t size;

	if (!file || fstat(fileno(file), &about))
		err(2, "%s", path);
	if (fread(message, 1, sizeof(*message), file) == sizeof(*message) &&
	    about.st_size > (off_t)sizeof(*message)) {
		size = about.st_size - sizeof(*message);
		status = rushmore__channel_alloc(channel, size, payload);
		if (status)
			errx(2, "%s: %s", path, rushmore_strerror(status));
		payload->size = fread(payload->data, 1, size, file);
	}
	if (ferror(file))
		err(2, "%s", path);
	fclose(file);
}

static enum rushmore_status send(const char *path, bool adds_mac)
{
	struct rm_wire_request message = { 0 };
	struct rm_wire_reply reply = { 0 };
	struct rushmore__buffer buffer = { 0 };
	struct rushmore__result result = { 0 };
	struct rushmore__request request;
	enum rushmore_status status;

	read_request(path, &message, &buffer);
	request = (struct rushmore__request){
		message.service,
		message.command,
		message.args,
		message.args_size,
		{ buffer.data ? &buffer : NULL, 0, buffer.size },
	};
	if (adds_mac) {
		status = rushmore__channel_call(channel, &request, &result);
	} else {
		status = rushmore__channel_send(channel, &message,
						&request.payload, &reply);
		if (!status && reply.result_size <= RM_MAX_RESULT) {
			status = reply.status;
			result.size = reply.result_size;
			memcpy(result.data, reply.result, result.size);
		}
	}
	rushmore__channel_free(&buffer);

	printf("%s%s", rushmore_status_name(status), result.size ? " " : "");
	for (size_t i = 0; i < result.size; i++)
		printf("%02x", result.data[i]);
	putchar('\n');
	return status;
}

int main(int argc, char **argv)
{
	bool adds_mac = argc > 1 && !strcmp(argv[1], "--mac"), refused = false;
	enum rushmore_status status;

	if (argc == 2 && !strcmp(argv[1], "--help"))
		return fputs(usage, stdout) < 0;
	if (argc < 2 + adds_mac || argv[1 + adds_mac][0] == '-') {
		fputs(usage, stderr);
		return 2;
	}
	status = rushmore__channel_open(&channel);
	if (status)
		errx(2, "%s", rushmore_strerror(status));
	for (int i = 1 + adds_mac; i < argc; i++)
		refused |= send(argv[i], adds_mac) != RUSHMORE_OK;
	return refused;
}
