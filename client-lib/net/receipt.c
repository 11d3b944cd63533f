// SPDX-License-Identifier: BSD-2-Clause
/*
 * Sends receipts. One from the app tells only how the showing began, so the
 * library follows it with another at the end.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <abi/receipt.h>
#include <rushmore/service.h>
#include <stdlib.h>
#include <string.h>

#include "../display/content.h"
#include "../display/thread.h"
#include "explain.h"
#include "meant.h"

/* It has a thread, so that a slow service holds up neither app nor player. */
struct rushmore__last_receipt {
	struct rushmore__last_receipt *next;
	pthread_t thread;
	struct rm_receipt receipt;
	char url[];
};

static enum rushmore_status sign(const struct rushmore_content *content,
				 struct rm_receipt *receipt)
{
	return rushmore__query(content->rm, RM_SIGN_RECEIPT,
			       content->info.digest, RM_DIGEST_SIZE, receipt,
			       sizeof(*receipt));
}

static enum rushmore_status post(const char *url,
				 const struct rm_receipt *receipt)
{
	struct rushmore_reply reply;
	enum rushmore_status status;

	rushmore__mean_writes(true);
	status = rushmore_post(url, "/v1/receipt", "application/octet-stream",
			       receipt, sizeof(*receipt), &reply);
	rushmore__mean_writes(false);
	return status;
}

static void *post_last(void *argument)
{
	const struct rushmore__last_receipt *last = argument;

	post(last->url, &last->receipt);
	return NULL;
}

static void join_senders(struct rushmore *rm, int (*join)(pthread_t, void **))
{
	for (struct rushmore__last_receipt **link = &rm->last_receipts;
	     *link;) {
		struct rushmore__last_receipt *last = *link;

		if (join(last->thread, NULL)) {
			link = &last->next;
		} else {
			*link = last->next;
			free(last);
		}
	}
}

static void send_last_receipt_locked(struct rushmore_content *content)
{
	struct rushmore *rm = content->rm;
	struct rushmore__last_receipt *last;
	size_t url_size;

	join_senders(rm, pthread_tryjoin_np);
	url_size = strlen(content->url) + 1;
	last = malloc(sizeof(*last) + url_size);
	if (!last)
		return;
	memcpy(last->url, content->url, url_size);
	if (sign(content, &last->receipt) ||
	    !rushmore__start_thread(&last->thread, post_last, last)) {
		free(last);
		return;
	}
	last->next = rm->last_receipts;
	rm->last_receipts = last;
}

static void await_last_receipts(struct rushmore *rm)
{
	join_senders(rm, pthread_join);
}

enum rushmore_status rushmore_send_receipt(struct rushmore_content *content)
{
	struct rm_receipt receipt;
	enum rushmore_status status;

	rushmore__clear_explanation();
	if (!content->url)
		return RUSHMORE_E_WRONG_KIND;
	rushmore__enter(content->rm);
	content->on_end_locked = send_last_receipt_locked;
	content->rm->on_disconnect = await_last_receipts;
	rushmore__leave(content->rm);
	status = sign(content, &receipt);
	return status ? status : post(content->url, &receipt);
}
