// SPDX-License-Identifier: BSD-2-Clause
/* The text for E_WRONG_APP, which names both apps. Nothing relies on it. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "wrong_app.h"

#include <abi/manifest.h>
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 31

/* rushmore_strerror() promises static strings, so each text is kept for good. */
static void *texts;
static pthread_mutex_t texts_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local const char *latest;

static bool read_from_end(FILE *file, size_t distance, void *out, size_t size)
{
	return !fseek(file, -(long)distance, SEEK_END) &&
	       fread(out, size, 1, file);
}

static bool read_own_manifest(struct rm_manifest *manifest)
{
	FILE *self = fopen("/proc/self/exe", "re");
	struct rm_manifest_footer footer;
	bool found;

	if (!self)
		return false;
	found = read_from_end(self, sizeof(footer), &footer, sizeof(footer)) &&
		footer.magic == RM_MANIFEST_FOOTER_MAGIC &&
		read_from_end(self, sizeof(footer) + footer.size, manifest,
			      sizeof(*manifest));
	fclose(self);
	return found;
}

static int compare(const void *one, const void *other)
{
	return strcmp(one, other);
}

/* Takes the string, and returns the one copy of it that is never freed. */
static const char *intern(char *text)
{
	const char *kept = NULL;
	char **node;

	pthread_mutex_lock(&texts_lock);
	node = tsearch(text, &texts, compare);
	if (node)
		kept = *node;
	pthread_mutex_unlock(&texts_lock);
	if (kept != text)
		free(text);
	return kept;
}

void rushmore__note_wrong_app(const char *granted)
{
	struct rm_manifest own;
	char *text;

	latest = NULL;
	if (read_own_manifest(&own) &&
	    asprintf(
		    &text,
		    "the content is granted to %.*s, and this app is %.*s; seal it with --app %.*s",
		    LONGEST_NAME, granted, LONGEST_NAME, own.name, LONGEST_NAME,
		    own.name) >= 0)
		latest = intern(text);
}

const char *rushmore__wrong_app_text(void)
{
	return latest;
}
