// SPDX-License-Identifier: BSD-2-Clause
/* When Linux lies, and how. */
#include "harness.h"

#define FIRST_ID 100

bool kernel_has_lied;
static bool may_lie;
static unsigned int accesses_to_meddling, chances_to_one_lie, ids;

void kernel_choose_mood(void)
{
	const uint8_t mood = fuzz_byte(step);

	chances_to_one_lie = 0;
	may_lie = mood >= 216;
	accesses_to_meddling = mood >= 200 && mood < 216 ? 1 + mood % 8 : 0;
}

void kernel_plan_one_lie(void)
{
	may_lie = false;
	accesses_to_meddling = 0;
	chances_to_one_lie = ANY_OF(2, 8, 32);
	chances_to_one_lie = 1 + fuzz_byte(step) % chances_to_one_lie;
}

bool kernel_lies(void)
{
	const bool lies = chances_to_one_lie ? !--chances_to_one_lie :
					       may_lie && ONE_IN(3);

	kernel_has_lied |= lies;
	return lies;
}

static void spoil(uint32_t address, uint32_t size)
{
	uint8_t bytes[128];

	size = HAL_MIN(size, sizeof(bytes));
	memory_get(bytes, address, size);
	fuzz_spoil(step, bytes, size);
	for (uint32_t i = 0; i < size; i++)
		bytes[i] ^= bytes[i] == MARKER;
	memory_put(address, bytes, size);
}

void kernel_spoil(uint32_t address, uint32_t size)
{
	if (kernel_lies())
		spoil(address, size);
}

bool kernel_meddle(uint32_t address, uint32_t size)
{
	if (!accesses_to_meddling || --accesses_to_meddling)
		return true;
	kernel_has_lied = true;
	spoil(address, size);
	return ONE_IN(2);
}

uint32_t kernel_new_id(void)
{
	return FIRST_ID + ids++;
}

int32_t kernel_lie(int32_t truth)
{
	if (ONE_IN(4))
		return fuzz_number(step);
	return ANY_OF(truth + 1U, truth + 1U, truth - 1U, truth + PAGE, 0, 1, 3,
		      FIRST_ID, APP_DATA, INT32_MAX, -EINTR, -ETIMEDOUT, -134,
		      RM_SHIELD_RESTART);
}
