// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keeps the record in the flash. Each goes to the slot after the last, and its head is
 * written once the rest has read back whole. So a cut leaves the old record or the new.
 */
#include <hal/defence.h>
#include <hal/flash.h>
#include <hal/private_keys.h>
#include <hal/util.h>
#include <string.h>
#include <trust/state.h>

#define SLOT(n) (RM_FLASH_RECORDS + (n)*RM_FLASH_SLOT_SIZE)

static bool add_tag(const struct tr_context *context, struct tr_record *record)
{
	uint8_t tag[sizeof(record->tag)];

	memset(record->tag, 0, sizeof(tag));
	if (!hal_hmac_sha256(tag, context->store_key, HAL_KEY_SIZE, record,
			     record->head.size.value))
		return false;
	memcpy(record->tag, tag, sizeof(tag));
	return true;
}

/* False only if the hardware fails. */
static bool read_record(const struct tr_context *context,
			const struct rm_flash_head *head, unsigned int slot,
			bool *is_ours)
{
	struct tr_record *record = &context->state->record;
	const size_t size = head->size.value;
	uint8_t tag[sizeof(record->tag)];

	if (size < offsetof(struct tr_record, rules) || size > sizeof(*record))
		return true;
	if (!hal_flash_read(SLOT(slot), record, size))
		return false;
	record->head = *head;
	memcpy(tag, record->tag, sizeof(tag));
	if (!add_tag(context, record))
		return false;
	*is_ours = !memcmp(tag, record->tag, sizeof(tag));
	return true;
}

/*
 * Closing a part changes its key, and so disowns its records. Their floor is kept
 * all the same, as U-Boot keeps it.
 */
bool tr_load(const struct tr_context *context)
{
	struct tr_state *state = context->state;
	struct rm_flash_head heads[RM_FLASH_SLOTS];
	uint32_t sequence = 0, floor = 0;
	bool is_ours = false;

	state->slot = RM_FLASH_SLOTS - 1;
	for (unsigned int n = 0; n < RM_FLASH_SLOTS; n++) {
		if (!hal_flash_read(SLOT(n), &heads[n], sizeof(*heads)))
			return false;
		if (!rm_flash_head_is_whole(&heads[n]) || !RM_DEFENDS(floors))
			heads[n] = (struct rm_flash_head){ 0 };
		floor = HAL_MAX(floor, heads[n].image_floor.value);
		if (heads[n].sequence.value > sequence) {
			sequence = heads[n].sequence.value;
			state->slot = n;
		}
	}
	for (unsigned int age = 0; age < RM_FLASH_SLOTS && !is_ours; age++) {
		const unsigned int n =
			(state->slot + RM_FLASH_SLOTS - age) % RM_FLASH_SLOTS;

		if (!read_record(context, &heads[n], n, &is_ours))
			return false;
	}
	if (!is_ours)
		memset(&state->record, 0, offsetof(struct tr_record, rules));
	state->record.head.sequence = rm_flash_word(sequence);
	state->record.head.image_floor = rm_flash_word(floor);
	return true;
}

bool tr_store(const struct tr_context *context, struct tr_record *record)
{
	struct tr_state *state = context->state;
	const unsigned int slot = (state->slot + 1) % RM_FLASH_SLOTS;
	const size_t size = tr_record_size(record), head = sizeof(record->head);
	bool ok;

	record->head.magic = rm_flash_word(RM_FLASH_MAGIC);
	record->head.sequence = rm_flash_word(record->head.sequence.value + 1);
	record->head.size = rm_flash_word(size);
	ok = add_tag(context, record);
	for (size_t done = 0; ok && done < size; done += RM_FLASH_SECTOR)
		ok = hal_flash_erase(SLOT(slot) + done);
	if (!ok ||
	    !hal_flash_write(SLOT(slot) + head, record->tag, size - head) ||
	    !hal_flash_write(SLOT(slot), &record->head, head))
		return false;
	/* The instance could be ended in the middle of this. */
	__atomic_store_n(&state->is_whole, false, __ATOMIC_SEQ_CST);
	memcpy(&state->record, record, size);
	state->slot = slot;
	__atomic_store_n(&state->is_whole, true, __ATOMIC_SEQ_CST);
	return true;
}
