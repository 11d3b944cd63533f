// SPDX-License-Identifier: BSD-2-Clause
/* Has the keeper sign the total of what the panel has shown under a grant. */
#include "grants.h"

#include <string.h>

#include "../display/surface.h"
#include "../display/panel.h"
#include "../display/tally.h"

void core_start_tally_locked(const struct rm_caller *caller,
			     const uint8_t *digest, const uint8_t *grant,
			     uint64_t began)
{
	uint64_t ends;
	struct core_tally *tally =
		core_find_tally_locked(caller->slot, digest, &ends);

	memset(tally, 0, sizeof(*tally));
	memcpy(tally->totals.grant, grant, RM_DIGEST_SIZE);
	memcpy(tally->totals.content, digest, RM_DIGEST_SIZE);
	tally->totals.began = began;
	tally->totals.lowest = UINT32_MAX;
}

enum rushmore_status rm_sign_receipt(const struct rm_caller *caller,
				     const uint8_t digest[RM_DIGEST_SIZE],
				     struct rm_receipt *receipt)
{
	struct sb_totals totals;
	struct sb_errand errand = { SB_RECEIPT,	     &totals,
				    sizeof(totals),  receipt,
				    RM_RECEIPT_SIZE, .caller = caller };
	struct core_tally *tally;
	uint64_t ends;

	core_lock();
	tally = core_find_tally_locked(caller->slot, digest, &ends);
	if (tally) {
		core_flip_locked();
		tally->totals.now = core_panel_tally_locked();
		tally->totals.ends = ends;
		totals = tally->totals;
	}
	core_unlock();
	return tally ? sb_ask_keeper(&errand) : RUSHMORE_E_NOT_OPEN;
}
