// SPDX-License-Identifier: BSD-2-Clause
#include "answer.h"

#include <jansson.h>
#include <rushmore/service.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const verdict_names[] = { "accepted", "wrong", "locked", "expired",
				      "failed" };

struct outcome failure(enum rushmore_status status)
{
	struct outcome outcome = { .verdict = status == RUSHMORE_E_EXPIRED ?
						      EXPIRED :
						      FAILED };

	snprintf(outcome.detail, sizeof(outcome.detail), "%s", explain(status));
	return outcome;
}

/* A challenge's id is its content's digest. The caller frees the text. */
static char *encode(const struct challenge *challenge)
{
	const struct rushmore_info *info =
		rushmore_get_info(challenge->content);
	json_t *positions = json_array();
	char id[2 * sizeof(info->digest) + 1];
	json_t *answer;
	char *text;

	for (size_t i = 0; i < sizeof(info->digest); i++)
		snprintf(&id[2 * i], 3, "%02x", info->digest[i]);
	for (size_t i = 0; i < challenge->count; i++)
		json_array_append_new(positions,
				      json_integer(challenge->positions[i]));
	answer = json_pack("{s:s, s:o}", "challenge", id, "positions",
			   positions);
	text = json_dumps(answer, 0);
	json_decref(answer);
	return text;
}

static void decode(struct outcome *outcome, const struct rushmore_reply *reply)
{
	json_t *root = json_loadb(reply->body, reply->size, 0, NULL);
	const char *name = json_string_value(json_object_get(root, "verdict"));
	json_int_t left =
		json_integer_value(json_object_get(root, "tries_left"));

	for (enum verdict each = 0; name && each < FAILED; each++)
		if (!strcmp(name, verdict_names[each]))
			*outcome = (struct outcome){ .verdict = each };
	if (outcome->verdict == WRONG)
		snprintf(outcome->detail, sizeof(outcome->detail),
			 "That was not right. %lld %s left.", left,
			 left == 1 ? "try" : "tries");
	json_decref(root);
}

struct outcome post_answer(const char *url, const struct challenge *challenge)
{
	char *body = encode(challenge);
	struct rushmore_reply reply;
	enum rushmore_status status;
	struct outcome outcome;

	if (!body)
		return failure(RUSHMORE_E_NO_MEMORY);
	status = rushmore_post(url, "/v1/answers", "application/json", body,
			       strlen(body), &reply);
	free(body);
	outcome = failure(status ? status : RUSHMORE_E_NETWORK);
	if (!status || status == RUSHMORE_E_REFUSED)
		decode(&outcome, &reply);
	return outcome;
}
