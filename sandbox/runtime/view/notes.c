// SPDX-License-Identifier: BSD-2-Clause
/*
 * Says what the runtime has refused, and what would allow it: once on standard
 * error, and where rushmore-status finds it. When that is full, the last is kept.
 */
#include "parts.h"

#define STDERR 2
#define LONGEST_PIECE 200U
#define LONGEST_LINE 512U

static char notes[RM_SHIELD_NOTES_SIZE];
static uint32_t used;

const char *rt_status_text(enum rushmore_status status)
{
#define DESCRIBE(number, name, text) [number] = (text),
	static const char *const texts[] = { RUSHMORE_STATUS_TABLE(DESCRIBE) };

	return status < HAL_COUNT(texts) && texts[status] ?
		       texts[status] :
		       "the secure world refused";
}

/* A long piece is a path, whose end says most. It gets no control characters. */
static uint32_t join(char line[LONGEST_LINE], const char *const *pieces)
{
	uint32_t size = 0;

	for (; *pieces; pieces++) {
		const uint32_t length = rt_length(*pieces);
		const char *text =
			*pieces + length - HAL_MIN(length, LONGEST_PIECE);

		for (; *text && size < LONGEST_LINE - 1; text++)
			line[size++] = (uint8_t)*text < ' ' || *text == 0x7f ?
					       '?' :
					       *text;
	}
	line[size++] = '\n';
	return size;
}

static bool is_noted(const char *line, uint32_t size)
{
	for (uint32_t at = 0; at + size <= used; at++)
		if ((!at || notes[at - 1] == '\n') &&
		    !rt_compare(notes + at, line, size))
			return true;
	return false;
}

static void print(struct rt_thread *thread, const char *line, uint32_t size)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	const uint32_t name_size = rt_length(rt_manifest->name);
	static const char between[] = ": rushmore: ";
	const uint32_t start = name_size + sizeof(between) - 1;

	if (rt_descriptor_kind(STDERR) < RT_HIDDEN &&
	    rt_write(theirs, rt_manifest->name, name_size) &&
	    rt_put(theirs + name_size, between) &&
	    rt_write(theirs + start, line, size))
		rt_host(write, STDERR, theirs, start + size);
}

void rt_note_pieces(struct rt_thread *thread, const char *const *pieces)
{
	char line[LONGEST_LINE];
	const uint32_t size = join(line, pieces);

	if (is_noted(line, size))
		return;
	while (used + size >= sizeof(notes))
		while (--used && notes[used - 1] != '\n')
			;
	memcpy(notes + used, line, size);
	used += size;
	notes[used] = '\0';
	rt_write(RM_SHIELD_NOTES, notes, used + 1);
	print(thread, line, size);
}

/* Programs try calls that they can do without, so this waits for a failure. */
void rt_explain_failure(struct rt_thread *thread)
{
	const char *name = rt_unlisted_name(
		__atomic_load_n(&rt_last_unlisted, __ATOMIC_RELAXED));

	if (name)
		rt_note(thread, "refused the system call ", name,
			", which a shielded app cannot make; if the app needs"
			" it, have another program do that work");
}
