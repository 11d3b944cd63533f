// SPDX-License-Identifier: BSD-2-Clause
/* The app's arguments. Padding, and all around each buffer, is the marker. */
#include "harness.h"

#define GAP 72
#define LARGEST_SMALL 512
/* About what a bounce area carries at once. */
#define LARGE 0xf0000
#define TOO_MANY 0x100000
#define FLAT_KINDS "-v=!fkgnlsiobyIOTUaPcCDQ"

uint32_t arguments_place(struct call *call, uint64_t size, unsigned int use)
{
	const uint8_t choice = fuzz_byte(step);
	uint32_t at = BUFFERS(self->number) + call->used;

	if (choice >= 240)
		at = WINDOW(self->number) + call->used;
	if (size > LARGEST_SMALL) {
		at = LARGE_BUFFER + choice % 4;
		call->is_odd = true;
	} else {
		memory_mark(at, size + 2 * GAP + 4);
		at += GAP + choice % 4;
		call->used += (size + 2 * GAP + 8) & -4;
	}
	if (choice >= 224 && choice < 232) {
		at = ANY_OF(GUARD(self->number) - HAL_MIN(size / 2, 64),
			    RM_SHIELD_RUNTIME_DATA, 0, 0);
		call->is_odd = true;
	}
	if (use & IN)
		ranges_add(&call->inputs, at, size);
	if (use & OUT)
		ranges_add(&call->outputs, at, size);
	return at;
}

static uint32_t bytes(struct call *call, uint64_t size, unsigned int use)
{
	const uint32_t at = arguments_place(call, size, use);

	if (use & IN)
		memory_scribble(at, size);
	return at;
}

static uint32_t copy(struct call *call, const void *from, uint32_t size,
		     unsigned int use)
{
	const uint32_t at = arguments_place(call, size, use);

	memory_put(at, from, size);
	return at;
}

#define WORDS(call, size, use, ...) \
	copy(call, (const uint32_t[]){ __VA_ARGS__ }, size, use)

uint32_t any_descriptor(void)
{
	return ONE_IN(16) ? ANY_OF(-1, -100, 1023, 1 << 20) :
			    ANY_OF(0, 1, 2, 3, 3, 4, 4, 5);
}

static uint32_t any_count(uint32_t most)
{
	const uint8_t choice = fuzz_byte(step);

	if (most)
		return choice < 250 ? choice % (most + 1) : TOO_MANY;
	if (choice < 224)
		return choice;
	return choice < 248 ? ANY_OF(LARGE, LARGE + 1, 2 * LARGE + 9, 0) :
			      fuzz_number(step);
}

static uint32_t string(struct call *call)
{
	static const char *const texts[] = {
		"/dev/urandom",
		"/dev/random",
		"/dev/urandom2",
		"",
		"/a/path/that/is/long/enough/to/be/copied/in/more/than/one/piece/",
	};
	const char *text = FUZZ_PICK(step, texts);

	return copy(call, text, strlen(text) + 1, IN);
}

static uint32_t strings(struct call *call)
{
	uint32_t list[4] = { 0 }, count = fuzz_byte(step) % 4;

	for (uint32_t i = 0; i < count; i++)
		list[i] = string(call);
	return copy(call, list, 4 * (count + 1), IN);
}

static uint32_t times(struct call *call, uint32_t size, uint32_t count,
		      unsigned int use)
{
	uint32_t words[8], *next = words;

	if (ONE_IN(4))
		return 0;
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t seconds = ONE_IN(4) ? fuzz_number(step) : 0;
		const uint32_t ns = ANY_OF(0, 1, 9999, SECOND - 1, 5000000, 700,
					   60000, SECOND);

		*next++ = seconds;
		if (size == 16)
			*next++ = ONE_IN(16) ? fuzz_number(step) : 0;
		*next++ = ns;
		if (size == 16)
			*next++ = MARKER_WORD;
		call->duration = (uint64_t)seconds * SECOND + ns;
	}
	return copy(call, words, count * size, use);
}

static uint32_t mask(struct call *call)
{
	uint32_t at;

	call->mask = any_mask();
	at = ONE_IN(8) ? 0 : copy(call, &call->mask, 8, IN);
	call->has_mask = at;
	return at;
}

/* IPv4's has padding, and a path ends before its sockaddr_un does. */
static uint32_t address(struct call *call, uint32_t *size)
{
	static const struct {
		uint32_t size, used;
		const char bytes[28];
	} kinds[] = {
		{ 16, 8, "\2\0\0\x50\x0a\0\0\1" },
		{ 110, 7, "\1\0/run" },
		{ 6, 6, "\1\0/run" },
		{ 7, 7, "\1\0\0name" },
		{ 28, 28, "\x0a" },
	};
	const typeof(*kinds) *kind = &FUZZ_PICK(step, kinds);
	const uint32_t at = arguments_place(call, kind->size, IN);

	if (at == GUARD(self->number) - kind->size / 2)
		memory_mark(at, kind->size);
	memory_put(at, kind->bytes, kind->used);
	*size = ONE_IN(16) ? ANY_OF(0, 1) : kind->size;
	return at;
}

static uint32_t vector(struct call *call, uint32_t count, unsigned int use)
{
	uint32_t pieces[4][2];

	count = HAL_MIN(count, FUZZ_COUNT(pieces));
	for (uint32_t i = 0; i < count; i++) {
		pieces[i][1] = any_count(0);
		pieces[i][0] = bytes(call, pieces[i][1], use);
		call->asked += pieces[i][1];
	}
	return copy(call, pieces, count * sizeof(*pieces), IN);
}

static void describe_message(struct call *call, uint32_t header[7],
			     unsigned int use)
{
	header[0] = header[4] = 0;
	header[1] = header[5] = header[6] = MARKER_WORD;
	if (ONE_IN(2) && use == IN)
		header[0] = address(call, &header[1]);
	else if (use == OUT && ONE_IN(2))
		header[0] = bytes(call, header[1] = ANY_OF(16, 128, 200), OUT);
	header[3] = any_count(2);
	header[2] = vector(call, header[3], use);
	if (ONE_IN(2))
		header[4] =
			bytes(call, header[5] = ANY_OF(20, 64, 8, 5000), use);
}

static uint32_t messages(struct call *call, char kind)
{
	const uint32_t count = kind == 'N' ? HAL_MIN(call->count, 3) : 1;
	uint32_t headers[3][8], at;

	memset(headers, MARKER, sizeof(headers));
	for (uint32_t i = 0; i < count; i++)
		describe_message(call, headers[i], kind == 'R' ? OUT : IN);
	memcpy(call->before, headers, sizeof(*headers));
	if (kind != 'N')
		return copy(call, headers, 28, kind == 'R' ? IN | OUT : IN);
	at = copy(call, headers, count * sizeof(*headers), IN);
	for (uint32_t i = 0; i < count; i++)
		ranges_add(&call->outputs, at + i * sizeof(*headers) + 28, 4);
	call->asked = call->count = call->args[2] = count;
	return at;
}

static uint32_t poll_entries(struct call *call)
{
	const uint32_t count = HAL_MIN(call->count, 4);

	for (uint32_t i = 0; i < count; i++) {
		call->before[2 * i] = any_descriptor();
		call->before[2 * i + 1] = MARKER_WORD << 16 | fuzz_byte(step);
	}
	return copy(call, call->before, 8 * count, IN | OUT);
}

static uint32_t structure(struct call *call, struct parameter is)
{
	const uint32_t unset = MARKER_WORD;
	uint32_t value, use = is.kind == 'C' ? IN | OUT : IN;

	switch (is.kind) {
	case 'c':
	case 'C':
		return is.size == 16 ? WORDS(call, 16, use, 1, 2, 3, unset) :
				       WORDS(call, 32, use, 1, unset, 2, 0, 3,
					     0, unset, unset);
	case 'e':
		return WORDS(call, 16, IN, call->before[0] = fuzz_byte(step),
			     unset, step_number, unset);
	case 'h':
		value = APP_CODE + 0x800 + 8 * step_number;
		return WORDS(call, 20, IN,
			     ANY_OF(0, 1, value, value, value, value + 1),
			     fuzz_word(step) & 0xdc000004, unset, any_mask(),
			     0);
	case 'j':
		return WORDS(call, 12, IN, SIGNAL_STACK(self->number),
			     ANY_OF(0, 0, 0, 1U << 31, 2, 3),
			     ONE_IN(8) ? 100 : SIGNAL_STACK_SIZE);
	case 'x':
		value = ANY_OF(0, 0, 1, 4);
		return WORDS(call, 16, IN, value == 1 ? unset : TIMER_VALUE,
			     value == 1 ? unset : any_signal(), value,
			     value == 4 ? self->id : unset);
	case 'K':
		value = ONE_IN(8) ? 0 : WORDS(call, 8, IN, mask(call), 8);
		call->has_mask &= value != 0;
		return value;
	case 'Q':
		return WORDS(call, 32, IN | OUT, 0x6f6c, unset, unset, unset,
			     unset, unset, unset, unset);
	case 'B':
		value = ANY_OF(32, 96, 0, 2000);
		return WORDS(call, 16, IN, bytes(call, value, IN | OUT),
			     ONE_IN(16), value, 0);
	default:
		broken("the signature's letters are known");
	}
}

static uint32_t pointer(struct call *call, struct parameter is, uint32_t *next)
{
	const uint64_t count = call->count;

	switch (is.kind) {
	case 'i':
	case 'b':
		return bytes(call, is.size, is.kind == 'b' ? IN | OUT : IN);
	case 'o':
	case 'y':
	case 'T':
		return bytes(call, is.size, OUT);
	case 'U':
		return bytes(call, 2 * is.size, OUT);
	case 'D':
		return bytes(call, 8, OUT);
	case 'I':
	case 'O':
		return bytes(call, count * is.size, is.kind == 'I' ? IN : OUT);
	case 'E':
		return bytes(call, count * 16, OUT);
	case 'F':
		return ONE_IN(4) ? 0 :
				   bytes(call, (count + 31) / 32 * 4, IN | OUT);
	case 's':
		return string(call);
	case 'S':
		return strings(call);
	case 't':
	case 'u':
	case 'r':
		return times(call, is.size, is.kind == 'u' ? 2 : 1,
			     is.kind == 'r' ? IN | OUT : IN);
	case 'm':
		return mask(call);
	case 'a':
		return address(call, next);
	case 'A':
	case 'X':
		call->before[0] = ANY_OF(16, 16, 128, 4, 0, 200, 0x10000, -1);
		*next = copy(call, call->before, 4, IN | OUT);
		return bytes(call, call->before[0], OUT);
	case 'V':
	case 'W':
		call->asked = 0;
		return vector(call, count, is.kind == 'V' ? IN : OUT);
	case 'M':
	case 'N':
	case 'R':
		return messages(call, is.kind);
	case 'P':
		return poll_entries(call);
	default:
		return structure(call, is);
	}
}

static uint32_t argument(struct call *call, unsigned int i)
{
	const struct parameter is = call->form.args[i];

	switch (is.kind) {
	case '-':
		return MARKER_WORD;
	case 'v':
		return fuzz_number(step);
	case '=':
		return ONE_IN(16) ? fuzz_number(step) : is.size;
	case '!':
		return call->form.key;
	case 'f':
		return any_descriptor();
	case 'k':
		return ANY_OF(1, 1, 1, 0, 0, 2, 4, 6, 7, -6);
	case 'g':
		return any_signal();
	case 'n':
		return call->count;
	case 'w':
		return ONE_IN(8) ? ANY_OF(WINDOW(THREADS), WINDOW(THREADS),
					  GUARD(0), FUTEX_WORD(0) + 1, 0) :
				   FUTEX_WORD(fuzz_byte(step) % FUTEX_WORDS);
	case 'l':
	case 'L':
	case 'p':
	case 'z':
		return call->args[i];
	default:
		return pointer(call, is, &call->args[i + 1]);
	}
}

void arguments_choose(struct call *call)
{
	call->is_flat = true;
	for (unsigned int i = 0; i < 6; i++) {
		const struct parameter is = call->form.args[i];

		if (is.kind == 'n')
			call->asked = call->count = any_count(is.size);
		call->is_flat &= !!strchr(FLAT_KINDS, is.kind);
	}
	for (unsigned int i = 0; i < 6; i++) {
		call->args[i] = argument(call, i);
		if (call->form.args[i].kind == 'F')
			memory_get(&call->before[4 * i], call->args[i], 16);
	}
}
