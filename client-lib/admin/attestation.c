// SPDX-License-Identifier: BSD-2-Clause
/* What the kernel says of a process. */
#include <abi/pta.h>
#include <abi/shield.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <rushmore/admin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHIELDED "shielded "

static void read_shield(FILE *file, struct rushmore_attestation *attestation)
{
	char line[48], *rest;

	if (!fgets(line, sizeof(line), file) ||
	    strncmp(line, SHIELDED, strlen(SHIELDED)) != 0)
		return;
	attestation->shielded = true;
	attestation->unlisted_call =
		strtoul(line + strlen(SHIELDED), &rest, 10);
	attestation->unlisted_request = strtoul(rest, NULL, 16);
}

enum rushmore_status
rushmore_get_attestation(pid_t pid, struct rushmore_attestation *attestation)
{
	char path[64], line[32], *rest;
	FILE *file;
	bool has_reason;
	int cause;

	snprintf(path, sizeof(path), "/proc/%d%s", (int)pid,
		 strrchr(RM_PROC_ATTESTATION, '/'));
	file = fopen(path, "re");
	if (!file) {
		if (access(RM_PROC_ATTESTATION, F_OK))
			errno = ENOTSUP;
		return RUSHMORE_E_FILE;
	}
	/* Other kernels use this file for other things. */
	has_reason = fgets(line, sizeof(line), file) &&
		     isdigit((unsigned char)line[0]);
	cause = ferror(file) ? errno : ENOTSUP;
	*attestation = (struct rushmore_attestation){ 0 };
	read_shield(file, attestation);
	fclose(file);
	if (!has_reason) {
		errno = cause;
		return RUSHMORE_E_FILE;
	}
	attestation->reason = (enum rushmore_status)strtoul(line, &rest, 10);
	attestation->address = strtoul(rest, NULL, 16);
	return RUSHMORE_OK;
}

_Static_assert(RUSHMORE_REFUSALS_SIZE == RM_SHIELD_NOTES_SIZE, "they all fit");

enum rushmore_status rushmore_get_refusals(pid_t pid,
					   char text[RUSHMORE_REFUSALS_SIZE])
{
	char path[32];
	ssize_t size;
	int memory, cause;

	snprintf(path, sizeof(path), "/proc/%d/mem", (int)pid);
	memory = open(path, O_RDONLY | O_CLOEXEC);
	if (memory < 0)
		return RUSHMORE_E_FILE;
	size = pread(memory, text, RUSHMORE_REFUSALS_SIZE - 1, RM_SHIELD_NOTES);
	cause = errno;
	close(memory);
	errno = cause;
	if (size < 0)
		return RUSHMORE_E_FILE;
	text[size] = '\0';
	for (char *at = text; *at; at++)
		if (iscntrl((unsigned char)*at) && *at != '\n')
			*at = '?';
	return RUSHMORE_OK;
}
