/* SPDX-License-Identifier: BSD-2-Clause */
/* What RM_PTA_COUNTERS reports. New counters go at the end. */
#ifndef ABI_COUNTERS_H
#define ABI_COUNTERS_H

#include <stdint.h>

/* clang-format off */
#define RM_COUNTER_TABLE(X) \
	X(sessions, "sessions open") \
	X(launches, "apps attested") \
	X(launches_refused, "apps refused at launch") \
	X(attestations_lost, "attestations lost") \
	X(pages_hashed, "pages hashed") \
	X(requests, "requests accepted") \
	X(requests_refused, "requests refused") \
	X(gate_entries, "gate entries") \
	X(gate_rewinds, "gate runs interrupted and rewound") \
	X(calls_refused, "monitor calls refused") \
	X(tables, "second-level page tables in use") \
	X(copies_mapped, "code pages mapped") \
	X(copies_pinned, "code pages kept for attested apps and the vectors") \
	X(copies_made, "code pages copied") \
	X(shielded, "shielded processes") \
	X(shield_pages, "secure pages in use for shielded apps and modules") \
	X(instances, "modules running") \
	X(instances_ended, "modules ended during a call")
/* clang-format on */

#define RM_COUNTER_FIELD(name, text) uint32_t name;
struct rm_counters {
	RM_COUNTER_TABLE(RM_COUNTER_FIELD)
};

#endif
