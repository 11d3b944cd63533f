// SPDX-License-Identifier: BSD-2-Clause
/* Loads Darkroom's modules, and keeps their signed heads, by which a client knows them. */
#include <err.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon.h"

/* Those that clients have sent, to be loaded at each start. */
#define FOLDER "modules"
#define PAGE_AND_HASH (4096 + 32)
#define PREFIX "tf-"

static struct known {
	struct rushmore_loaded_module module;
	void *head;
	size_t size;
} known[RUSHMORE_MAX_MODULES];

static bool is_loaded(const struct rushmore_loaded_modules *loaded,
		      const struct known *one)
{
	for (size_t i = 0; i < loaded->count; i++)
		if (!memcmp(loaded->all[i].hash, one->module.hash,
			    sizeof(one->module.hash)))
			return true;
	return false;
}

/* Forgets those that are gone, and returns a free entry. */
static struct known *refresh(struct rushmore_loaded_modules *loaded)
{
	struct known *unused = NULL;

	rushmore_get_modules(loaded);
	for (struct known *one = known; one < known + RUSHMORE_MAX_MODULES;
	     one++) {
		if (one->head && is_loaded(loaded, one))
			continue;
		free(one->head);
		*(unused = one) = (struct known){ 0 };
	}
	return unused;
}

static enum rushmore_status load(const uint8_t *bytes, size_t size,
				 char name[32])
{
	const enum rushmore_status status = rushmore_load_module(bytes, size);
	struct rushmore_loaded_modules loaded;
	struct known *entry = refresh(&loaded);

	rushmore_name_of_module(bytes, size, name);
	for (size_t i = 0; i < RUSHMORE_MAX_MODULES; i++)
		if (known[i].head && !strcmp(known[i].module.name, name))
			return status;
	for (size_t i = 0; !status && entry && i < loaded.count; i++) {
		if (strcmp(loaded.all[i].name, name) != 0)
			continue;
		entry->module = loaded.all[i];
		entry->size = size - size / PAGE_AND_HASH * 4096;
		if ((entry->head = malloc(entry->size)))
			memcpy(entry->head, bytes, entry->size);
		break;
	}
	return status;
}

void transforms_load_folder(const char *folder)
{
	uint8_t *bytes = malloc(RUSHMORE_MAX_MODULE_SIZE);
	char pattern[PATH_MAX], name[32];
	glob_t found = { 0 };

	snprintf(pattern, sizeof(pattern), "%s/*.rmm", folder ?: FOLDER);
	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; bytes && i < found.gl_pathc; i++) {
		FILE *file = fopen(found.gl_pathv[i], "rbe");
		const enum rushmore_status status =
			file ? load(bytes,
				    fread(bytes, 1, RUSHMORE_MAX_MODULE_SIZE,
					  file),
				    name) :
			       RUSHMORE_E_FILE;

		if (status)
			warnx("%s: %s", found.gl_pathv[i],
			      rushmore_strerror(status));
		if (file)
			fclose(file);
	}
	globfree(&found);
	free(bytes);
}

int transforms_list(struct exchange *x)
{
	struct rushmore_loaded_modules loaded;

	refresh(&loaded);
	for (size_t i = 0; i < RUSHMORE_MAX_MODULES; i++)
		if (known[i].head)
			evbuffer_add(x->answer, known[i].head, known[i].size);
	return HTTP_OK;
}

static bool save(const char *name, const void *bytes, size_t size)
{
	FILE *file;
	char path[64];
	bool done;

	mkdir(FOLDER, 0700);
	if (!(file = fopen(FOLDER "/draft", "wbe")))
		return false;
	done = fwrite(bytes, size, 1, file) == 1 && !fflush(file) &&
	       !fsync(fileno(file));
	snprintf(path, sizeof(path), FOLDER "/%s.rmm", name);
	return !fclose(file) && done && !rename(FOLDER "/draft", path);
}

/* Of the deployment's modules, the network may load only transforms. */
int transforms_load(struct exchange *x)
{
	const size_t size = evbuffer_get_length(x->body);
	const uint8_t *bytes = evbuffer_pullup(x->body, -1);
	enum rushmore_status status;
	char name[32];

	rushmore_name_of_module(bytes, size, name);
	if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || strchr(name, '/'))
		return refuse(
			x, FORBIDDEN,
			"a transform is a signed module whose name begins " PREFIX);
	if ((status = load(bytes, size, name)))
		return refuse(x, FORBIDDEN, "%s", rushmore_strerror(status));
	if (!save(name, bytes, size))
		return refuse(
			x, NO_ROOM,
			"it is loaded until the next reset, but cannot be kept: %s",
			strerror(errno));
	return HTTP_NOCONTENT;
}

/* Only a signed request unloads a pinned module, and nobody here may unload any other. */
int transforms_unload(struct exchange *x)
{
	const size_t size = evbuffer_get_length(x->body);
	const void *request = evbuffer_pullup(x->body, -1);
	enum rushmore_status status = RUSHMORE_E_NO_SERVICE;
	char name[32], path[64];

	rushmore_name_of_module(request, size, name);
	for (size_t i = 0; i < RUSHMORE_MAX_MODULES; i++)
		if (known[i].head && known[i].module.pinned &&
		    !strcmp(known[i].module.name, name))
			status = rushmore_unload_by_request(request, size);
	if (status)
		return refuse(x, FORBIDDEN, "%s", rushmore_strerror(status));
	snprintf(path, sizeof(path), FOLDER "/%s.rmm", name);
	unlink(path);
	return HTTP_NOCONTENT;
}
