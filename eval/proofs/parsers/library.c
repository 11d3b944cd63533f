// SPDX-License-Identifier: BSD-2-Clause
/* The other proofs rest on models/libc.c, so this checks that CBMC takes it as it is meant. */
#include <string.h>

struct mixed {
	uint32_t before;
	uint8_t bytes[24];
	uint64_t after;
};

/* Its planted bugs write in the loop to what the loop does not say that it changes. */
static void write_in_a_loop(const uint8_t *from)
{
	struct mixed listed, other;

	for (size_t turn = ANY(size_t); turn; turn--) {
		memcpy(&listed.bytes, from, sizeof(listed.bytes));
		memset(&listed.before, 0, sizeof(listed.before));
		scramble(&listed.after, sizeof(listed.after));
	}
}

int main(void)
{
	const struct mixed old = ANY(struct mixed);
	const uint8_t *from = any_bytes(sizeof(old.bytes));
	struct mixed copied = old, set = old, scrambled = old;
	size_t at, size;
	bool is_inside;

	GIVEN(at < sizeof(old.bytes) && size <= sizeof(old.bytes) - at);
	GIVEN(any_index < sizeof(old.bytes));
	is_inside = any_index - at < size;
	memcpy(copied.bytes + at, from, size);
	HOLDS(copied.bytes[any_index] ==
	      (is_inside ? from[any_index - at] : old.bytes[any_index]));
	memset(set.bytes + at, 7, size);
	HOLDS(set.bytes[any_index] == (is_inside ? 7 : old.bytes[any_index]));
	scramble(scrambled.bytes + at, size);
	HOLDS(is_inside || scrambled.bytes[any_index] == old.bytes[any_index]);
	HOLDS(copied.before == old.before && set.after == old.after &&
	      scrambled.after == old.after);
	write_in_a_loop(from);
	REACHES(any_index == at + size - 1 && size > 1 &&
		scrambled.bytes[any_index] != old.bytes[any_index]);
}
