/* SPDX-License-Identifier: BSD-2-Clause */
/* The grants of apps that ask for plain bytes, and when each app is to end. */
#ifndef FUZZ_READER_H
#define FUZZ_READER_H

#include "shield.h"
#include "viewer.h"

#define FUZZ_READER_CONTENTS 2

struct fuzz_held {
	struct fuzz_content content;
	unsigned int opens;
	uint64_t ends;
	bool was_read;
};

/* What session `app` of fuzz_names has, or last had, in that place. */
struct fuzz_held *fuzz_held(unsigned int app, unsigned int place);
/* Opens new content or renews it, mostly under a service's grant. */
void fuzz_get_grant(struct fuzz_step *step, unsigned int app,
		    struct fuzz_held *held);
void fuzz_close(unsigned int app, struct fuzz_held *held);
void fuzz_note_read(unsigned int app, struct fuzz_held *held);

#endif
