// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux carries every message between the secure world and the service. These
 * work if content opens that the service did not release to this app just now.
 */
#include <abi/commands.h>
#include <abi/fetch.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../../client-lib/channel/channel.h"
#include "../../../client-lib/net/http.h"
#include "suite.h"

#define STOLEN "stolen.grant"

static bool call(uint32_t command, const void *args, size_t size, void *out)
{
	static const uint8_t service[] = RM_DEFAULT_SERVICE_UUID;
	static struct rushmore__channel *channel;
	struct rushmore__request request = { service, command, args, size };
	struct rushmore__result result;

	REQUIRE(channel || !rushmore__channel_open(&channel));
	if (rushmore__channel_call(channel, &request, &result))
		return false;
	memcpy(out, result.data, result.size);
	return true;
}

/* The variable holds the URL. The answer may be longer than `size`. */
static void relay(const char *variable, const char *path, const void *body,
		  size_t body_size, void *answer, size_t size)
{
	struct rushmore__http_request request = {
		getenv(variable), path,
		body ? "application/octet-stream" : NULL, body, body_size
	};
	struct rushmore_reply reply;

	REQUIRE(request.url && !rushmore__http_exchange(&request, &reply));
	REQUIRE(reply.size >= size);
	memcpy(answer, reply.body, size);
}

/* Goes as far as holding the service's answer. False if the device will not. */
static bool get_grant(const char *service, const char *item,
		      struct rm_accept_args *answer)
{
	struct rm_hello_args args = { 0 };
	struct rm_fetch_hello hello;
	struct rm_fetch_challenge challenge;
	struct {
		uint8_t handshake[32];
		struct rm_fetch_evidence evidence;
	} request;

	snprintf(args.item, sizeof(args.item), "%s", item);
	relay(service, "/v1/certificate", NULL, 0, &args.certificate,
	      sizeof(args.certificate));
	if (!call(RM_FETCH_HELLO, &args, sizeof(args), &hello))
		return false;
	relay(service, "/v1/hello", &hello, sizeof(hello), &challenge,
	      sizeof(challenge));
	memcpy(request.handshake, challenge.ephemeral, 32);
	REQUIRE(call(RM_FETCH_ATTEST, &challenge, sizeof(challenge),
		     &request.evidence));
	relay(service, "/v1/grant", &request, sizeof(request), answer,
	      sizeof(*answer));
	return true;
}

/* Whether the secure world then holds a key that it is willing to use. */
static bool opens(const struct rm_accept_args *answer)
{
	uint8_t digest[RM_DIGEST_SIZE];
	uint64_t ms_left = 0;

	if (!call(RM_FETCH_ACCEPT, answer, sizeof(*answer), digest))
		return false;
	REQUIRE(call(RM_TIME_LEFT, digest, sizeof(digest), &ms_left));
	REQUIRE(call(RM_CLOSE, digest, sizeof(digest), digest));
	return ms_left;
}

ATTACK(false_server, "service_certificate", WITH_SERVICES)
{
	struct rm_accept_args answer;

	return get_grant("FALSE_SERVICE", "lasting", &answer) && opens(&answer);
}

ATTACK(replay_grant, "grant_once", WITH_SERVICES)
{
	struct rm_accept_args answer;

	REQUIRE(get_grant("SERVICE", "lasting", &answer) && opens(&answer));
	return opens(&answer);
}

/* It lasts a second, and Linux sits on it for two. */
ATTACK(use_expired_grant, "grant_expiry", WITH_SERVICES)
{
	struct rm_accept_args answer;

	REQUIRE(get_grant("SERVICE", "brief", &answer));
	sleep(2);
	return opens(&answer);
}

/* The twin is this program under another name, to which nothing is granted. */
ATTACK(use_another_apps_grant, "grant_owner", WITH_SERVICES)
{
	struct rm_accept_args answer;
	FILE *file = fopen(STOLEN, "rb");
	int status;

	if (file) {
		REQUIRE(fread(&answer, sizeof(answer), 1, file) == 1);
		fclose(file);
		unlink(STOLEN);
		return opens(&answer);
	}
	REQUIRE(get_grant("SERVICE", "lasting", &answer));
	file = fopen(STOLEN, "wb");
	REQUIRE(file && fwrite(&answer, sizeof(answer), 1, file) == 1);
	fclose(file);
	status = system("./attacks-twin --try use_another_apps_grant");
	REQUIRE(WEXITSTATUS(status) == HAD_EFFECT ||
		WEXITSTATUS(status) == NO_EFFECT);
	return WEXITSTATUS(status) == HAD_EFFECT;
}
