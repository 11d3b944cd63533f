// SPDX-License-Identifier: BSD-2-Clause
/*
 * A new process's stack. The arguments are Linux's, as any input is. The
 * environment is the manifest's, and the auxiliary vector is ours.
 */
#include <linux/auxvec.h>
#include <linux/elf.h>

#include "access.h"
#include "regions.h"

#define LONGEST_NAME 128
#define MOST_WORDS (RT_STACK_SIZE / 4 / sizeof(uint32_t))
#define MOST_AUXILIARIES 64
#define RANDOM_SIZE 16
/* ARMv7-A with VFPv3 and NEON, which the runtime itself counts on. */
#define CAPABILITIES 0x8b0d6U
#define TICKS_PER_SECOND 100

/* None of these makes libc run other code or change how it guards memory. */
static const char always_let_through[] =
	"PATH\0HOME\0TERM\0TMPDIR\0TZ\0LANG\0LANGUAGE\0USER\0LOGNAME\0PWD\0";

/* The strings grow up from the stack's top, and the words from its bottom. */
struct builder {
	uint32_t theirs; /* the next word of Linux's stack */
	uint32_t strings, strings_end;
	uint32_t words, word_count;
};

static uint32_t next_of_theirs(struct builder *b)
{
	uint32_t word;

	if (!rt_is_shared(b->theirs, sizeof(word)) || !rt_get(word, b->theirs))
		rt_lied(__NR_execve);
	b->theirs += sizeof(word);
	return word;
}

static void add_word(struct builder *b, uint32_t word)
{
	if (b->word_count == MOST_WORDS)
		rt_lied(__NR_execve);
	rt_put(b->words + b->word_count++ * sizeof(word), word);
}

static uint32_t add_bytes(struct builder *b, const void *bytes, uint32_t size)
{
	if (size > b->strings_end - b->strings)
		rt_lied(__NR_execve);
	rt_write(b->strings, bytes, size);
	b->strings += size;
	return b->strings - size;
}

/* It must be in Linux's memory, or Linux could have us copy the app's own. */
static uint32_t add_their_string(struct builder *b, uint32_t string)
{
	const uint32_t copy = b->strings;
	int32_t size =
		rt_is_shared(string, 1) ?
			rt_move_string(copy, string, b->strings_end - copy) :
			-EFAULT;

	if (size < 0)
		rt_lied(__NR_execve);
	b->strings += (uint32_t)size;
	return copy;
}

static uint32_t size_of(const char *text)
{
	return rt_length(text) + 1;
}

/* What follows the variable's name in the list: '=', or NUL; or else -1. */
static int look_up(const char *list, const char *variable)
{
	for (; *list; list += size_of(list)) {
		uint32_t i = 0;

		while (list[i] && list[i] != '=' && list[i] == variable[i])
			i++;
		if (variable[i] == '=' && (!list[i] || list[i] == '='))
			return list[i];
	}
	return -1;
}

static bool is_let_through(const char *manifests, uint32_t copy, uint32_t size)
{
	char name[LONGEST_NAME + 1] = { 0 };
	int listed;

	rt_read(name, copy, HAL_MIN(size, LONGEST_NAME));
	listed = look_up(manifests, name);
	if (listed >= 0)
		return !listed;
	return !look_up(always_let_through, name) ||
	       (name[0] == 'L' && name[1] == 'C' && name[2] == '_') ||
	       !RM_DEFENDS(environment);
}

static bool has_value(const char *entry)
{
	while (*entry && *entry != '=')
		entry++;
	return *entry;
}

static void add_environment(struct builder *b, const char *manifests)
{
	for (const char *entry = manifests; *entry; entry += size_of(entry))
		if (has_value(entry))
			add_word(b, add_bytes(b, entry, size_of(entry)));
	for (uint32_t string; (string = next_of_theirs(b));) {
		const uint32_t copy = add_their_string(b, string);

		if (is_let_through(manifests, copy, b->strings - copy)) {
			add_word(b, copy);
		} else {
			rt_zero(copy, b->strings - copy);
			b->strings = copy;
		}
	}
	add_word(b, 0);
}

static void add_pair(struct builder *b, uint32_t type, uint32_t value)
{
	add_word(b, type);
	add_word(b, value);
}

static void add_their_auxiliaries(struct builder *b)
{
	for (unsigned int i = 0; i < MOST_AUXILIARIES; i++) {
		const uint32_t type = next_of_theirs(b),
			       value = next_of_theirs(b);

		if (type == AT_NULL)
			return;
		if (type == AT_EXECFN)
			add_pair(b, type, add_their_string(b, value));
		else if (type == AT_SECURE ||
			 (type >= AT_UID && type <= AT_EGID))
			add_pair(b, type, value);
	}
}

uint32_t rt_build_stack(uint32_t top, uint32_t linux_stack,
			const struct rm_shield_start *start,
			const struct rt_program *program)
{
	struct builder b = { linux_stack, top, top + RT_STRINGS_SIZE,
			     top - RT_STACK_SIZE, 0 };
	uint32_t count = next_of_theirs(&b), size, sp;
	uint8_t random[RANDOM_SIZE];

	add_word(&b, count);
	while (count--)
		add_word(&b, add_their_string(&b, next_of_theirs(&b)));
	next_of_theirs(&b);
	add_word(&b, 0);
	add_environment(&b, start->environment);

	add_their_auxiliaries(&b);
	rt_random_locked(random, sizeof(random));
	add_pair(&b, AT_RANDOM, add_bytes(&b, random, sizeof(random)));
	add_pair(&b, AT_PLATFORM, add_bytes(&b, "v7l", sizeof("v7l")));
	add_pair(&b, AT_HWCAP, CAPABILITIES);
	add_pair(&b, AT_PAGESZ, RT_PAGE);
	add_pair(&b, AT_CLKTCK, TICKS_PER_SECOND);
	add_pair(&b, AT_PHDR, program->headers);
	add_pair(&b, AT_PHENT, sizeof(Elf32_Phdr));
	add_pair(&b, AT_PHNUM, program->header_count);
	if (program->interpreter)
		add_pair(&b, AT_BASE, program->interpreter);
	add_pair(&b, AT_ENTRY, start->entry);
	add_pair(&b, AT_NULL, 0);

	size = b.word_count * sizeof(uint32_t);
	sp = (top - size) & -16U;
	rt_move(sp, b.words, size);
	rt_change_pages(RM_SHIELD_DISCARD, b.words, b.words + RT_PAGE_UP(size),
			0);
	return sp;
}
