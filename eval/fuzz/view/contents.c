// SPDX-License-Identifier: BSD-2-Clause
/* The true bytes of each file. */
#include <elf.h>

#include "model.h"

#define TEMPORARY_FILES FUZZ_MAX_STEPS
#define MOST_SEALED \
	(sizeof(struct rm_content_preamble) + 3 * RM_SEALED_STRIPE_SIZE)

struct content contents[CONTENTS] KEPT;
static uint8_t bytes[CONTENTS][MOST_BYTES] KEPT;
static struct content sealed[SEALED_END - DOCUMENT] KEPT;
static _Alignas(8) uint8_t sealed_bytes[FUZZ_COUNT(sealed)][MOST_SEALED] KEPT;

static struct content temporary[TEMPORARY_FILES];
static uint8_t temporary_bytes[TEMPORARY_FILES][MOST_BYTES] KEPT;
static unsigned int temporary_count;

void secret_fill(uint8_t *to, uint32_t size, uint8_t salt)
{
	for (uint32_t i = 0; i < size; i++)
		to[i] = i % 5 < 4 ? MARKER : (i / 5 + i / PAGE + salt) % 127;
}

static void make_loader(struct content *content)
{
	const struct {
		Elf32_Ehdr elf;
		Elf32_Phdr segments[2];
	} headers = {
		{ ELFMAG, ET_DYN, .e_entry = 0x400,
		  .e_phoff = sizeof(Elf32_Ehdr), .e_phnum = 2 },
		{ { PT_LOAD, 0, 0, 0, 2 * PAGE, 2 * PAGE, PF_R | PF_X, PAGE },
		  { PT_LOAD, 2 * PAGE, 3 * PAGE, 0, 100, 2 * PAGE, PF_R | PF_W,
		    PAGE } },
	};

	memcpy(content->bytes, &headers, sizeof(headers));
}

/* The service knows each stripe by its bytes, so they need no cipher. */
static void seal(unsigned int number)
{
	struct content *plain = &contents[number];
	const uint32_t stripes = plain->size / RM_STRIPE_SIZE + 1;
	struct rm_content_preamble preamble = {
		{ RM_CONTENT_MAGIC, .format = RM_FORMAT_FILE,
		  .width = RM_FILE_WIDTH, .height = RM_FILE_HEIGHT,
		  .frame_count = stripes, .file_size = plain->size,
		  .flags = plain->is_readable ? RM_CONTENT_READABLE : 0 },
		{ .content = { number } },
	};
	uint8_t *to = sealed_bytes[number - DOCUMENT];

	secret_fill(plain->bytes, plain->size, number);
	plain->sealed = &sealed[number - DOCUMENT];
	plain->sealed->bytes = to;
	plain->sealed->size =
		sizeof(preamble) + stripes * RM_SEALED_STRIPE_SIZE;
	memcpy(to, &preamble, sizeof(preamble));
	for (uint32_t i = 0; i < stripes; i++)
		memset(to + sizeof(preamble) + i * RM_SEALED_STRIPE_SIZE,
		       16 * number + i, RM_SEALED_STRIPE_SIZE);
}

static void make_all(void)
{
	static const struct content shapes[CONTENTS] = {
		[LOADER] = { .size = 2 * PAGE + 200, .code_pages = 2 },
		[LIBRARY] = { .size = 40000,
			      .first_code_page = 1,
			      .code_pages = 2 },
		[FONT] = { .size = 5000 },
		[DOCUMENT] = { .size = 2 * RM_STRIPE_SIZE + 100,
			       .is_readable = true },
		[LETTER] = { .size = 50, .is_readable = true },
		[PICTURE] = { .size = 50 },
		[PLAIN] = { .size = 1000 },
		[PIXELS] = { .size = SCREEN_SIZE },
	};

	for (unsigned int number = 0; number < CONTENTS; number++) {
		contents[number] = shapes[number];
		contents[number].bytes = bytes[number];
		for (uint32_t i = 0; i < shapes[number].size; i++)
			bytes[number][i] = (i + i / PAGE + 9 * number) % 127;
	}
	make_loader(&contents[LOADER]);
	for (unsigned int number = DOCUMENT; number < SEALED_END; number++)
		seal(number);
}

void contents_begin(void)
{
	if (!contents[LOADER].bytes)
		make_all();
	memset(contents[PIXELS].bytes, 0, SCREEN_SIZE);
}

struct content *content_new(bool is_folder)
{
	const unsigned int number = temporary_count++;

	if (number == TEMPORARY_FILES)
		end_input();
	temporary[number] = (struct content){ temporary_bytes[number],
					      .is_folder = is_folder };
	return &temporary[number];
}

void content_resize(struct content *content, uint32_t size)
{
	if (size > content->size)
		memset(content->bytes + content->size, 0, size - content->size);
	content->size = size;
}

/* Past its end there are zeros. */
bool content_is_at(const struct content *content, uint32_t offset,
		   uint32_t address, uint32_t size)
{
	static uint8_t found[2 * MOST_BYTES] KEPT;
	static const uint8_t zeros[sizeof(found)];
	const uint32_t start = HAL_MIN(offset, content->size);
	const uint32_t within = HAL_MIN(size, content->size - start);

	memory_get(found, address, size);
	return !memcmp(found, content->bytes + start, within) &&
	       !memcmp(found + within, zeros, size - within);
}
