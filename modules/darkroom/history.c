// SPDX-License-Identifier: BSD-2-Clause
/* Checks an item's history, and adds a job's steps to it. */
#include <sodium.h>
#include <string.h>

#include "darkroom.h"

_Static_assert(sizeof(struct darkroom_history) +
			       DARKROOM_MAX_STEPS *
				       sizeof(struct darkroom_step) +
			       RM_SIGNATURE_SIZE <=
		       DARKROOM_HISTORY_SIZE,
	       "the longest fits");

/* Returns where the signature is. */
static uint8_t *digest_of(union history *history, uint8_t digest[32])
{
	uint8_t *end = (uint8_t *)&history->steps[history->head.step_count];

	crypto_hash_sha256(digest, history->bytes, end - history->bytes);
	return end;
}

/* The client has the item's key, so only the signature shows that a step is ours. */
bool check_history(struct job *job)
{
	const struct darkroom_history *head = &job->history.head;
	const struct darkroom_header *header = &job->source.header;
	uint8_t digest[32], key[RM_KEY_SIZE];
	bool is_sound = head->magic == DARKROOM_HISTORY_MAGIC &&
			head->version == DARKROOM_VERSION &&
			head->step_count <= DARKROOM_MAX_STEPS &&
			!memcmp(head->item, job->source.id, sizeof(head->item));

	if (is_sound && head->step_count) {
		const uint8_t *signature = digest_of(&job->history, digest);

		rm_module_public_key(key, NULL);
		is_sound = rm_module_verify(signature, digest, sizeof(digest),
					    key);
	} else if (is_sound) {
		is_sound =
			!memcmp(head->upload, head->item, sizeof(head->item)) &&
			head->width == header->width &&
			head->height == header->height;
	}
	if (!is_sound)
		return fail(job, DARKROOM_BAD_ITEM, 0);
	return job->request.action == DARKROOM_SHOW ||
	       head->step_count + job->request.step_count <=
		       DARKROOM_MAX_STEPS ||
	       fail(job, DARKROOM_TOO_MANY_STEPS, 0);
}

void extend_history(struct job *job)
{
	struct darkroom_history *head = &job->history.head;
	uint8_t digest[32], *signature;

	for (uint32_t i = 0; i < job->request.step_count; i++) {
		struct darkroom_step *step =
			&job->history.steps[head->step_count];
		crypto_hash_sha256_state link;

		step->order = job->request.chain[i];
		step->width = job->sizes[i + 1].width;
		step->height = job->sizes[i + 1].height;
		crypto_hash_sha256_init(&link);
		crypto_hash_sha256_update(
			&link,
			head->step_count++ ? step[-1].link : head->upload, 32);
		crypto_hash_sha256_update(&link, (const uint8_t *)step,
					  offsetof(struct darkroom_step, link));
		crypto_hash_sha256_final(&link, step->link);
	}
	memcpy(head->item, job->result.id, sizeof(head->item));
	crypto_hash_sha256(head->request, (const uint8_t *)&job->request,
			   sizeof(job->request));
	signature = digest_of(&job->history, digest);
	rm_module_sign(signature, digest, sizeof(digest), NULL);
}
