// SPDX-License-Identifier: BSD-2-Clause
/* Keeps a device up to date with its service, as docs/protocol.md describes. */
#include <abi/trust.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "explain.h"
#include "http.h"
#include "meant.h"

#define NEWS_ROOM (2 * (size_t)RUSHMORE_MAX_REVOCATIONS_SIZE)

struct buffer {
	uint8_t *bytes;
	size_t room, size;
};

static enum rushmore_status not_ours(void)
{
	return rushmore__explain(RUSHMORE_E_NETWORK,
				 "the answer is not a Rushmore service's");
}

static enum rushmore_status fill(void *context, const void *bytes, size_t size)
{
	struct buffer *buffer = context;

	if (size > buffer->room - buffer->size)
		return not_ours();
	memcpy(buffer->bytes + buffer->size, bytes, size);
	buffer->size += size;
	return RUSHMORE_OK;
}

static enum rushmore_status get(const char *url, const char *path,
				struct buffer *buffer)
{
	const struct rushmore__http_request request = { .url = url,
							.path = path };

	return rushmore__http_stream(&request, fill, buffer);
}

/* One object that is refused does not keep the next from the device. */
static enum rushmore_status pass_on(const struct buffer *news)
{
	enum rushmore_status first = RUSHMORE_OK;

	for (size_t at = RM_CHALLENGE_SIZE; at < news->size;) {
		enum rushmore_status status;
		uint32_t size;

		if (news->size - at < sizeof(size))
			return not_ours();
		memcpy(&size, news->bytes + at, sizeof(size));
		at += sizeof(size);
		if (size > news->size - at)
			return not_ours();
		status = rushmore_update_revocations(news->bytes + at, size,
						     NULL);
		if (!first && status != RUSHMORE_E_STALE_POLICY)
			first = status;
		at += size;
	}
	return first;
}

static enum rushmore_status read_offer(const struct rushmore_reply *reply,
				       const uint8_t *nonce,
				       struct rushmore_offer *offer)
{
	struct rm_offer signed_offer;
	enum rushmore_status status;

	if (!reply->size)
		return RUSHMORE_OK;
	memcpy(&signed_offer, reply->body, sizeof(signed_offer));
	if (reply->size != sizeof(signed_offer) ||
	    signed_offer.magic != RM_OFFER_MAGIC ||
	    signed_offer.size > RUSHMORE_MAX_IMAGE_SIZE ||
	    memcmp(signed_offer.nonce, nonce, sizeof(signed_offer.nonce)) != 0)
		return not_ours();
	status = rushmore_update_revocations(&signed_offer,
					     sizeof(signed_offer), NULL);
	if (status)
		return status;
	offer->version = signed_offer.image_version;
	offer->size = signed_offer.size;
	memcpy(offer->hash, signed_offer.image_hash, sizeof(offer->hash));
	return RUSHMORE_OK;
}

static enum rushmore_status report(const char *url, const uint8_t *challenge,
				   struct rushmore_offer *offer)
{
	uint8_t nonce[32], body[RUSHMORE_KEY_SIZE + RUSHMORE_REPORT_SIZE];
	const size_t own = sizeof(nonce) - RM_CHALLENGE_SIZE;
	struct rushmore_identity identity;
	struct rushmore_report state;
	struct rushmore_reply reply;
	enum rushmore_status status;

	memcpy(nonce, challenge, RM_CHALLENGE_SIZE);
	if (getrandom(nonce + RM_CHALLENGE_SIZE, own, 0) != (ssize_t)own)
		return RUSHMORE_E_FILE;
	status = rushmore_get_identity(&identity) ?:
			 rushmore_get_report(nonce, &state);
	if (status)
		return status;
	memcpy(body, identity.device_key, RUSHMORE_KEY_SIZE);
	memcpy(body + RUSHMORE_KEY_SIZE, state.signed_bytes,
	       RUSHMORE_REPORT_SIZE);
	return rushmore_post(url, "/v1/report", NULL, body, sizeof(body), &reply) ?:
		       read_offer(&reply, nonce, offer);
}

enum rushmore_status rushmore_sync_device(const char *url,
					  struct rushmore_offer *offer)
{
	struct buffer news = { malloc(NEWS_ROOM), NEWS_ROOM, 0 };
	enum rushmore_status status, refusal = RUSHMORE_OK;

	*offer = (struct rushmore_offer){ 0 };
	rushmore__clear_explanation();
	if (!news.bytes)
		return RUSHMORE_E_NO_MEMORY;
	rushmore__mean_writes(true);
	status = get(url, "/v1/trust", &news);
	if (!status && news.size < RM_CHALLENGE_SIZE)
		status = not_ours();
	if (!status) {
		refusal = pass_on(&news);
		status = report(url, news.bytes, offer);
	}
	rushmore__mean_writes(false);
	free(news.bytes);
	return status ?: refusal;
}

enum rushmore_status rushmore_download_image(const char *url,
					     const struct rushmore_offer *offer,
					     void *image)
{
	struct buffer buffer = { image, offer->size, 0 };
	char path[96] = "/v1/images/";
	enum rushmore_status status;

	for (size_t i = 0; i < sizeof(offer->hash); i++)
		snprintf(path + strlen(path), 3, "%02x", offer->hash[i]);
	rushmore__clear_explanation();
	status = get(url, path, &buffer);
	return status || buffer.size == offer->size ? status : not_ours();
}
