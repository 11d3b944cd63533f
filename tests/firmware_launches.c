// SPDX-License-Identifier: BSD-2-Clause
/*
 * Launches a manifest with the firmware's own code, then puts a revocation list
 * in force, and prints what came of each. Page N of the app is all bytes N.
 */
#include <stdio.h>
#include <string.h>

#include "../platform/host/machine.h"
#include "../secret-channel/channel.h"

#define MAX_SIZE 4096
#define MAX_PAGES 8

/* Nothing is started. */
MON_RUNTIME(none) = { NULL, NULL };

static struct ch_shared read_file(const char *path, void *into)
{
	FILE *file = fopen(path, "rb");
	size_t size = fread(into, 1, MAX_SIZE, file);

	fclose(file);
	return (struct ch_shared){ into, size };
}

int main(int argc, char **argv)
{
	static uint8_t files[2][MAX_SIZE];
	struct ch_shared manifest = read_file(argv[argc - 2], files[0]);
	size_t pages = RM_MANIFEST_PAGES(manifest.size);
	const struct ch_session *session;
	const struct rm_rights *rights;
	uint32_t frames[MAX_PAGES], id;

	host_machine_init();
	for (size_t n = 0; n < pages; n++) {
		frames[n] = RM_LINUX_RAM_BASE + n * HAL_PAGE_SIZE;
		memset((void *)hal_linux_ram(frames[n]), (int)n, HAL_PAGE_SIZE);
	}
	if (ch_launch(manifest,
		      (struct ch_shared){ frames, pages * sizeof(*frames) }, 0,
		      &id))
		return 1;
	session = ch_session_find(id);
	rights = &session->caller.rights;
	printf("%s %u %u,%u,%u,%u %u %#x %#x %s\n", session->caller.name,
	       session->caller.version, rights->x, rights->y, rights->width,
	       rights->height, rights->max_surfaces, session->process->entry,
	       session->process->gate,
	       session->caller.shielded ? "shielded" : "unshielded");
	if (ch_policy_set(read_file(argv[argc - 1], files[1])))
		return 2;
	puts(session->process->end_reason == RUSHMORE_E_TOO_OLD ? "too old" :
								  "live");
	return 0;
}
