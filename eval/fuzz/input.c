// SPDX-License-Identifier: BSD-2-Clause
#include "input.h"

#include <string.h>

uint8_t fuzz_byte(struct fuzz_step *step)
{
	return step->bytes[step->next++ % FUZZ_STEP_SIZE];
}

void fuzz_fill(struct fuzz_step *step, void *out, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)out)[i] = fuzz_byte(step);
}

uint32_t fuzz_word(struct fuzz_step *step)
{
	uint32_t word;

	fuzz_fill(step, &word, sizeof(word));
	return word;
}

bool fuzz_one_in(struct fuzz_step *step, unsigned int chances)
{
	return fuzz_byte(step) % chances == chances - 1;
}

uint32_t fuzz_number(struct fuzz_step *step)
{
	uint8_t choice = fuzz_byte(step);
	uint32_t power = 1U << choice % 32;

	switch (choice / 32) {
	case 0:
	case 1:
		return choice % 8;
	case 2:
		return fuzz_byte(step);
	case 3:
		return power;
	case 4:
		return power - 1;
	case 5:
		return power + 1;
	case 6:
		return -power;
	default:
		return fuzz_word(step);
	}
}

uint32_t fuzz_mostly(struct fuzz_step *step, uint32_t value)
{
	uint8_t choice = fuzz_byte(step);

	if (choice < 244)
		return value;
	if (choice < 250)
		return value ^ 1U << fuzz_byte(step) % 32;
	if (choice < 252)
		return value + (int8_t)fuzz_byte(step);
	return fuzz_number(step);
}

static void change(struct fuzz_step *step, uint8_t *bytes, size_t size)
{
	size_t width = 1U << fuzz_byte(step) % 4;
	size_t at = fuzz_word(step) % size;
	uint32_t value = fuzz_number(step);

	if (width > sizeof(value) || width > size)
		bytes[at] ^= 1U << value % 8;
	else
		memcpy(bytes + at / width % (size / width) * width, &value,
		       width);
}

void fuzz_spoil(struct fuzz_step *step, void *bytes, size_t size)
{
	static const uint8_t counts[] = { 0, 0, 0, 0, 1, 1, 2, 3 };

	for (int left = FUZZ_PICK(step, counts); left && size; left--)
		change(step, bytes, size);
}
