/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The display core's one door. It is handed a caller that is already verified,
 * and knows nothing of how. Both calls may yield, and run on any core at once.
 */
#ifndef DISPLAY_CORE_H
#define DISPLAY_CORE_H

#include <rushmore/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RM_MAX_CALLERS 16
#define RM_NAME_SIZE 32
#define RM_UUID_SIZE 16
#define RM_MAX_SERVICES 8
#define RM_MAX_ARGS 192
#define RM_MAX_RESULT 192

/* 8f1d5c52-6b0e-4a77-9c43-52d1a7e0b901, in the order that it is written. */
#define RM_DEFAULT_SERVICE_UUID                                             \
	{                                                                   \
		0x8f, 0x1d, 0x5c, 0x52, 0x6b, 0x0e, 0x4a, 0x77, 0x9c, 0x43, \
			0x52, 0xd1, 0xa7, 0xe0, 0xb9, 0x01                  \
	}

struct rm_rights {
	/* The part of the panel that the app may draw on. */
	uint16_t x, y, width, height;
	uint16_t max_surfaces;
	uint16_t service_count;
	uint8_t services[RM_MAX_SERVICES][RM_UUID_SIZE];
};

struct rm_caller {
	/* Below RM_MAX_CALLERS; reused only after rm_core_release(). */
	unsigned int slot;
	/* Unauthenticated builds only: may use any grant and any service. */
	bool anonymous;
	/* Padded with at least one NUL. */
	char name[RM_NAME_SIZE];
	uint8_t measurement[32];
	struct rm_rights rights;
	uint32_t version; /* the app's own, from its manifest */
	/* The core's, for one call: the first end of any data that it has read. */
	uint64_t *read_ends;
};

struct rm_call {
	/* These are in secure memory, and came from the caller. */
	const uint8_t *service;
	uint32_t command;
	const void *args; /* aligned to 8 bytes */
	size_t args_size;

	/* Shared memory: anyone may have written it, and may be writing now. */
	const void *payload;
	size_t payload_size;

	/* RM_MAX_RESULT zeroed bytes, aligned to 8. The normal world sees them. */
	void *result;
	size_t result_size;
};

enum rushmore_status rm_core_call(const struct rm_caller *caller,
				  struct rm_call *call);

/* Wipes all that a caller had. None of its calls is running. */
void rm_core_release(unsigned int slot);

#endif
