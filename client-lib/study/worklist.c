// SPDX-License-Identifier: BSD-2-Clause
/* A page of what a service has granted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../net/remote.h"
#include "study.h"

_Static_assert(RUSHMORE_WORKLIST_ROWS == RM_WORKLIST_ROWS &&
		       RUSHMORE_WORKLIST_SECONDS == RM_WORKLIST_SECONDS,
	       "they are the same");

static enum rushmore_status load(struct rushmore_content *content,
				 struct rushmore_worklist *list)
{
	struct rm_worklist page;
	enum rushmore_status status =
		rushmore__read_all(content, 0, &page, sizeof(page));

	if (status)
		return status;
	if (page.magic != RM_WORKLIST_MAGIC ||
	    page.version != RM_WORKLIST_VERSION ||
	    page.count > RM_WORKLIST_ROWS)
		return RUSHMORE_E_BAD_STUDY;
	list->total = page.total;
	list->count = page.count;
	for (size_t i = 0; i < page.count && !status; i++) {
		RUSHMORE__COPY_TEXT(list->rows[i].item, page.rows[i].item);
		list->rows[i].series_count = page.rows[i].series_count;
		status = rushmore__load_subject(content, &page.rows[i].subject,
						&list->rows[i].subject);
	}
	return status;
}

enum rushmore_status rushmore_fetch_worklist(struct rushmore *rm,
					     const char *url, unsigned int page,
					     struct rushmore_worklist **list)
{
	struct rushmore_content *content;
	enum rushmore_status status;
	char item[32];

	*list = NULL;
	snprintf(item, sizeof(item), "worklist/%u", page);
	status = rushmore__fetch_by(rm, url, "/v1/grant?part=worklist", item,
				    &content);
	if (status)
		return status;
	*list = calloc(1, sizeof(**list));
	status = *list ? load(content, *list) : RUSHMORE_E_NO_MEMORY;
	rushmore_close(content);
	if (status) {
		rushmore_worklist_free(*list);
		*list = NULL;
	}
	return status;
}

void rushmore_worklist_free(struct rushmore_worklist *list)
{
	for (size_t i = 0; list && i < list->count; i++)
		rushmore__free_subject(&list->rows[i].subject);
	free(list);
}
