/* SPDX-License-Identifier: BSD-2-Clause */
/* Sealed content whose key is open in the secure world. */
#ifndef RUSHMORE__DISPLAY_CONTENT_H
#define RUSHMORE__DISPLAY_CONTENT_H

#include "connection.h"

struct rushmore_content {
	struct rushmore *rm;
	struct rushmore_content *next;
	unsigned int references; /* the app's, and each surface's */
	struct rm_content_header header;
	struct rushmore_info info;
	int fd; /* -1 if it is in memory */
	const uint8_t *bytes;
	uint64_t start, size; /* in its file */
	/* Of a study that stays at its service. The first is for free(). */
	struct rushmore__remote *remote;
	enum rushmore_status (*download_locked)(
		struct rushmore_content *content, uint32_t frame, void *out);
	uint64_t wanted_from,
		wanted_to; /* the plain bytes that are read next */
	struct rushmore__reader *reader; /* NULL until it is read */
	bool expires; /* its embedded grant does */
	char *url; /* of its service; NULL unless it was fetched */
	int64_t check_ns; /* when the player next asks if its grant has ended */
	void (*on_end_locked)(struct rushmore_content *content); /* or NULL */
};

enum rushmore_status
rushmore__read_frame(const struct rushmore_content *content, uint32_t frame,
		     void *out, size_t size);
enum rushmore_status
rushmore__read_stripe(const struct rushmore_content *content, uint32_t frame,
		      uint32_t stripe, void *out);
uint64_t rushmore__file_size(const struct rm_content_header *header);
bool rushmore__is_study(const struct rm_content_header *header);
void rushmore__describe(struct rushmore_content *source,
			const struct rm_content_header *header,
			const uint8_t *digest);
/* Makes content of a described source whose key is open, or drops that key. */
enum rushmore_status rushmore__adopt(struct rushmore_content *source,
				     struct rushmore_content **content);
void rushmore__drop_key(struct rushmore_content *content);
/* Of a service's grant. 0 if the secure world cannot say. */
uint64_t rushmore__ms_left(const struct rushmore_content *content);
/* Its grant has ended, or its key is about to go. Calls on_end_locked once. */
void rushmore__end_content_locked(struct rushmore_content *content);
void rushmore__put_content_locked(struct rushmore_content *content);

#endif
