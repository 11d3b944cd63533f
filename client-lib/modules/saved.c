// SPDX-License-Identifier: BSD-2-Clause
/* The files in which a module's saved data lies, encrypted. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../net/meant.h"
#include "module.h"

static void make_folders(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/", folder);
	for (char *slash = path; (slash = strchr(slash + 1, '/'));
	     *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
}

static bool sync_folder(const char *folder)
{
	const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	const bool done = descriptor >= 0 && !fsync(descriptor);

	close(descriptor);
	return done;
}

/* A power cut leaves the old file or the new one. */
static bool save(const char *folder, const char *path,
		 const struct rushmore_call_out *call)
{
	char draft[PATH_MAX + 8];
	FILE *file;
	bool done;

	make_folders(folder);
	snprintf(draft, sizeof(draft), "%s.XXXXXX", path);
	if (!(file = fdopen(mkstemp(draft), "wb")))
		return false;
	done = fwrite(call->data, call->size, 1, file) == 1 && !fflush(file) &&
	       !fsync(fileno(file));
	done = !fclose(file) && done && !rename(draft, path);
	if (!done)
		unlink(draft);
	return done && sync_folder(folder);
}

static enum rushmore_status load(const char *path,
				 struct rushmore_call_out *call)
{
	FILE *file = fopen(path, "rbe");
	enum rushmore_status status;

	if (!file)
		return errno == ENOENT ? RUSHMORE_E_NOT_SAVED : RUSHMORE_E_FILE;
	call->answer_size = fread(call->data, 1, call->room, file);
	status = fgetc(file) != EOF ? RUSHMORE_E_TOO_LARGE :
		 ferror(file)	    ? RUSHMORE_E_FILE :
				      RUSHMORE_OK;
	fclose(file);
	return status;
}

enum rushmore_status rushmore__serve_saved(const char *folder,
					   enum rm_call_out_kind kind,
					   struct rushmore_call_out *call)
{
	enum rushmore_status status = RUSHMORE_E_FILE;
	const uint32_t *name = call->words;
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%08x%08x%08x%08x", folder, name[0],
		     name[1], name[2], name[3]) >= (int)sizeof(path)) {
		errno = ENAMETOOLONG;
		return status;
	}
	rushmore__mean_writes(true);
	if (kind == RM_OUT_LOAD)
		status = load(path, call);
	else if (kind == RM_OUT_SAVE ? save(folder, path, call) :
				       !unlink(path) && sync_folder(folder))
		status = RUSHMORE_OK;
	else if (kind == RM_OUT_DELETE && errno == ENOENT)
		status = RUSHMORE_E_NOT_SAVED;
	rushmore__mean_writes(false);
	return status;
}
