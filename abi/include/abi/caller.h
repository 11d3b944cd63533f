/* SPDX-License-Identifier: BSD-2-Clause */
/* A verified app and its request, as the display core and a module get them. */
#ifndef ABI_CALLER_H
#define ABI_CALLER_H

#include <abi/rights.h>
#include <rushmore/status.h>
#include <stdbool.h>
#include <stddef.h>

#define RM_MAX_CALLERS 16

struct rm_caller {
	/* Below RM_MAX_CALLERS; reused only after it has been released. */
	unsigned int slot;
	/* Unauthenticated builds only: any process, with no name or manifest. */
	bool anonymous;
	/* Its memory and registers are in the secure world. */
	bool shielded;
	/* Padded with at least one NUL. */
	char name[RM_NAME_SIZE];
	uint8_t measurement[32];
	struct rm_rights rights;
	bool may_draw, may_read, is_in_front;
	uint32_t version, signer; /* from its manifest, and as in its voucher */
	/* The firmware's own, for one call. The last two if a module acts for the app. */
	void *call_state, *module;
	uint32_t module_flags;
};

/* What follows from an app's manifest. Its addresses are those that it will run at. */
struct rm_launch_plan {
	uint32_t load_bias, pages, entry, gate, file_list;
	struct rm_caller caller; /* but for the slot and the measurement */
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

#endif
