// SPDX-License-Identifier: BSD-2-Clause
/*
 * Sends receipts. One from the app tells only how the showing began, so the
 * library follows it with another at the end.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <rushmore/service.h>
#include <stdlib.h>
#include <string.h>

#include "../display/client.h"
#include "http.h"

/* It has a thread, so that a slow service holds up neither app nor player. */
struct rm_last_receipt {
	struct rm_last_receipt *next;
	pthread_t thread;
	struct rm_receipt receipt;
	char url[];
};

static enum rushmore_status sign(const struct rushmore_content *content,
				 struct rm_receipt *receipt)
{
	return rm_query(content->rm, RM_SIGN_RECEIPT, content->info.digest,
			RM_DIGEST_SIZE, receipt, sizeof(*receipt));
}

static enum rushmore_status post(const char *url,
				 const struct rm_receipt *receipt)
{
	struct rushmore_reply reply;

	return rushmore_post(url, "/v1/receipt", "application/octet-stream",
			     receipt, sizeof(*receipt), &reply);
}

enum rushmore_status rushmore_send_receipt(struct rushmore_content *content)
{
	struct rm_receipt receipt;
	enum rushmore_status status;

	rm_clear_explanation();
	if (!content->url)
		return RUSHMORE_E_WRONG_KIND;
	rm_enter(content->rm);
	content->owes_last_receipt = true;
	rm_leave(content->rm);
	status = sign(content, &receipt);
	return status ? status : post(content->url, &receipt);
}

static void *post_last(void *argument)
{
	const struct rm_last_receipt *last = argument;

	post(last->url, &last->receipt);
	return NULL;
}

static void join_senders(struct rushmore *rm, int (*join)(pthread_t, void **))
{
	for (struct rm_last_receipt **link = &rm->last_receipts; *link;) {
		struct rm_last_receipt *last = *link;

		if (join(last->thread, NULL)) {
			link = &last->next;
		} else {
			*link = last->next;
			free(last);
		}
	}
}

void rm_send_last_receipt_locked(struct rushmore_content *content)
{
	struct rushmore *rm = content->rm;
	struct rm_last_receipt *last;
	size_t url_size;

	if (!content->owes_last_receipt)
		return;
	content->owes_last_receipt = false;
	join_senders(rm, pthread_tryjoin_np);
	url_size = strlen(content->url) + 1;
	last = malloc(sizeof(*last) + url_size);
	if (!last)
		return;
	memcpy(last->url, content->url, url_size);
	if (sign(content, &last->receipt) ||
	    !rm_start_thread(&last->thread, post_last, last)) {
		free(last);
		return;
	}
	last->next = rm->last_receipts;
	rm->last_receipts = last;
}

void rm_await_last_receipts(struct rushmore *rm)
{
	join_senders(rm, pthread_join);
}
