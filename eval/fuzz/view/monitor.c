// SPDX-License-Identifier: BSD-2-Clause
/* The monitor's CHECK and its gate. The linker sends each call here first. */
#include <sodium.h>

#include "model.h"

uint64_t __real_rt_call(enum rm_shield_call call, const uint32_t args[6],
			uint32_t number);
uint64_t __wrap_rt_call(enum rm_shield_call call, const uint32_t args[6],
			uint32_t number);

bool has_session(void)
{
	return !is_forked && !self->is_vforked;
}

void mac_of(uint8_t *mac, uint8_t direction, const void *body, uint32_t size)
{
	const uint8_t key[crypto_shorthash_siphashx24_KEYBYTES] = { direction };

	crypto_shorthash_siphashx24(mac, body, size, key);
}

static uint64_t use_gate(const uint32_t *args)
{
	uint8_t body[sizeof(union rm_wire_message)];
	uint8_t mac[RM_MAC_SIZE], given[RM_MAC_SIZE];
	const bool gate_sees_only_private_memory =
		args[1] < RM_SHIELD_PRIVATE_END &&
		args[3] < RM_SHIELD_PRIVATE_END;

	if (!has_session())
		return (uint32_t)-ENOSYS;
	if (args[0] == RM_GATE_SESSION)
		return (uint64_t)SESSION << 32 | RM_GATE_OK;
	RULE(gate_sees_only_private_memory);
	RULE(args[2] <= sizeof(body));
	memory_get(body, args[1], args[2]);
	if (args[0] == RM_GATE_MAC_REQUEST) {
		mac_of(mac, RM_MAC_REQUEST, body, args[2]);
		memory_put(args[3], mac, sizeof(mac));
		return RM_GATE_OK;
	}
	RULE(args[0] == RM_GATE_VERIFY_REPLY);
	mac_of(mac, RM_MAC_REPLY, body, args[2]);
	memory_get(given, args[3], sizeof(given));
	return memcmp(mac, given, sizeof(mac)) ? RM_GATE_MISMATCH : RM_GATE_OK;
}

static uint32_t check(uint32_t address, uint32_t hash, bool as_code)
{
	static bool was_busy;
	uint32_t page;
	const struct content *file = list_hashed(hash, &page);
	bool only_listed_code_is_code, matches;

	RULE(file && address % PAGE == 0 && app_can_read(address, PAGE));
	was_busy = !was_busy && ONE_IN(8);
	if (was_busy)
		return RM_BUSY;
	matches = content_is_at(file, page * PAGE, address, PAGE);
	only_listed_code_is_code =
		!as_code || (leave.to_make_code && matches &&
			     page - file->first_code_page < file->code_pages);
	RULE(only_listed_code_is_code);
	return matches ? RM_OK : RM_DENIED;
}

uint64_t __wrap_rt_call(enum rm_shield_call call, const uint32_t args[6],
			uint32_t number)
{
	const bool ends_only_with_cause =
		call != RM_SHIELD_EXIT || args[1] || leave.to_end;

	RULE(ends_only_with_cause);
	if (call == RM_SHIELD_CHECK)
		return check(args[0], args[1], args[2]);
	if (call == RM_SHIELD_USE_GATE)
		return use_gate(args);
	return __real_rt_call(call, args, number);
}
