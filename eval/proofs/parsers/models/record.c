// SPDX-License-Identifier: BSD-2-Clause
/* What trust/updates.c calls. It may store only a record that is in range, signed, and later. */
#include "record.h"

#include "libc.h"

#define IS_IN(field, at, size)                                \
	((at) >= offsetof(struct tr_record, field) &&         \
	 (at) + (size) <= offsetof(struct tr_record, field) + \
				  sizeof(state.record.field))

static struct tr_state state;
static struct rm_key found_key;
bool is_starting, is_list_signed, has_stored;

/* Only the stand-ins below would read a root, a key or a rule, so those are not copied. */
void *copy_to_record(void *to, const void *from, size_t size)
{
	const size_t at = __CPROVER_POINTER_OFFSET(to);
	const struct rm_key *keys = from;

	check_copy(to, from, size);
	HOLDS(__CPROVER_OBJECT_SIZE(to) == sizeof(struct tr_record));
	if (at) {
		__CPROVER_assert(IS_IN(root, at, size) ||
					 IS_IN(keys, at, size) ||
					 IS_IN(rules, at, size),
				 "the copy stays in its field");
		if (IS_IN(keys, at, size) && size != HAL_KEY_SIZE &&
		    any_index < size / sizeof(*keys))
			HOLDS(keys[any_index].generation != UINT32_MAX);
	} else {
		HOLDS(from == &state.record &&
		      size >= offsetof(struct tr_record, rules));
		*(struct tr_record *)to = state.record;
	}
	return to;
}

uint32_t tr_now(const struct tr_context *context)
{
	return ANY(uint32_t);
}

const struct rm_key *tr_find_key(const struct tr_record *record,
				 enum rm_role role, uint32_t signer)
{
	HOLDS(record_is_in_range(record));
	return ANY(bool) ? &found_key : NULL;
}

enum rushmore_status tr_judge_key(const struct tr_context *context,
				  enum rm_role role, uint32_t signer)
{
	const enum rushmore_status status = ANY(enum rushmore_status);

	is_list_signed = !status && role == RM_ROLE_REVOCATIONS;
	return status;
}

/* A record with a good tag is one that tr_store() once wrote. */
bool tr_load(const struct tr_context *context)
{
	return ANY(bool);
}

static void check_progress(const struct tr_record *old,
			   const struct tr_record *next)
{
	HOLDS(next->keyring.serial >= old->keyring.serial);
	if (next->keyring.serial != old->keyring.serial)
		HOLDS(verified_by == next->root);
	HOLDS(next->list_signer >= old->list_signer);
	if (next->list_signer == old->list_signer)
		HOLDS(next->list.serial >= old->list.serial);
	if (next->list_signer != old->list_signer ||
	    next->list.serial != old->list.serial)
		HOLDS(is_list_signed);
}

bool tr_store(const struct tr_context *context, struct tr_record *next)
{
	HOLDS(record_is_in_range(next));
	HOLDS(next->head.image_floor.value >=
	      state.record.head.image_floor.value);
	/* An image may bring another root, which starts afresh. */
	if (!is_starting)
		check_progress(&state.record, next);
	if (ANY(bool))
		return false;
	state.record = *next;
	return has_stored = true;
}

struct tr_context any_context(void)
{
	GIVEN(record_is_in_range(&state.record));
	verified_by = NULL;
	is_list_signed = has_stored = false;
	return (struct tr_context){ &state, ANY(uint64_t) };
}
