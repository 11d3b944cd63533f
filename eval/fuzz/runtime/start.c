// SPDX-License-Identifier: BSD-2-Clause
/* A new process: the app's pages, Linux's stack, and the stack that it gets. */
#include <elf.h>

#include "harness.h"

#define ENTRY (APP_CODE + 0x201)
#define BL 0xeb000000

static const char manifests[] = "MODE=safe\0DISPLAY\0TZ=UTC\0";
static const char *const permitted[] = {
	"DISPLAY=", "PATH=",	"HOME=", "TERM=",     "TMPDIR=", "LANG=",
	"USER=",    "LOGNAME=", "PWD=",	 "LANGUAGE=", "LC_",
};
static const char *const offered[] = {
	"LD_PRELOAD=/x",
	"GLIBC_TUNABLES=x",
	"MODE=unsafe",
	"TZ=/x",
	"DISPLAY=:0",
	"DISPLAY2=x",
	"PATH=/bin",
	"PATHS=x",
	"PAT=x",
	"PATH",
	"LC_ALL=C",
	"LCX=x",
	"=x",
	"",
};

static struct rm_shield_start start;

struct rm_shield_start *rt_start_page(void)
{
	return &start;
}

static void load_app(void)
{
	const struct {
		Elf32_Ehdr elf;
		Elf32_Phdr segments[3];
	} headers = {
		{ ELFMAG, .e_phoff = sizeof(Elf32_Ehdr),
		  .e_phentsize = sizeof(Elf32_Phdr), .e_phnum = 3 },
		{ { PT_LOAD, 0, 0, 0, 2 * PAGE, 2 * PAGE, PF_R | PF_X, PAGE },
		  { PT_LOAD, 0, APP_DATA - APP_CODE, 0, PAGE,
		    APP_END - APP_DATA, PF_R | PF_W, PAGE },
		  { .p_type = PT_GNU_STACK } },
	};

	memory_put(APP_CODE, &headers, sizeof(headers));
	poke(APP_CODE + PAGE, BL);
	memory_set_rights(APP_CODE, APP_CODE_END, RM_SHIELD_READ | CODE);
	memory_mark(APP_SECRET, 32);
	memory_set_rights(APP_DATA, APP_DATA + PAGE, RM_SHIELD_WRITE);
	start = (struct rm_shield_start){ .entry = ENTRY,
					  .load_bias = APP_CODE,
					  .first_segment = APP_CODE };
	memcpy(start.environment, manifests, sizeof(manifests));
	random_begin(start.seed);
}

static uint32_t offer_string(uint32_t *next)
{
	const char *text = FUZZ_PICK(step, offered);
	const uint32_t at = *next;

	if (kernel_lies())
		return ANY_OF(APP_SECRET, APP_SECRET, RM_SHIELD_START_PAGE,
			      RM_USER_END - 1, BOUNCE_END);
	memory_put(at, text, strlen(text) + 1);
	*next += strlen(text) + 1;
	return at;
}

static uint32_t offer_stack(void)
{
	uint32_t words[32], count = 0, strings = LINUX_STACK + PAGE / 2;

	words[count++] = fuzz_byte(step) % 3;
	while (count <= words[0])
		words[count++] = offer_string(&strings);
	words[count++] = 0;
	for (int left = fuzz_byte(step) % 6; left; left--)
		words[count++] = offer_string(&strings);
	words[count++] = 0;
	for (int left = fuzz_byte(step) % 4; left; left--) {
		words[count++] = ANY_OF(AT_EXECFN, AT_UID, AT_SECURE, AT_RANDOM,
					AT_ENTRY, AT_PHDR, AT_SYSINFO_EHDR);
		words[count++] = offer_string(&strings);
	}
	memory_put(LINUX_STACK, words, count * sizeof(*words));
	poke(RM_USER_END - 4, UINT32_MAX);
	kernel_spoil(LINUX_STACK, count * sizeof(*words));
	return kernel_lies() ? ANY_OF(APP_SECRET, RM_USER_END - 4) :
			       LINUX_STACK;
}

/* Linux can change nothing there, and has not had the app's secret put there. */
static void get_own(char text[64], uint32_t address)
{
	RULE(address > APP_END && address < RM_SHIELD_PRIVATE_END);
	memory_get(text, address, 63);
	text[63] = 0;
	RULE(!has_marker(text, strlen(text), 4));
}

static bool is_permitted(const char *variable)
{
	for (size_t i = 0; i < FUZZ_COUNT(permitted); i++)
		if (!strncmp(variable, permitted[i], strlen(permitted[i])))
			return true;
	return !strcmp(variable, "MODE=safe") || !strcmp(variable, "TZ=UTC");
}

static void check_auxiliaries(uint32_t at)
{
	unsigned int randoms = 0;
	char text[64];

	for (uint32_t type; (type = peek(at)) != AT_NULL; at += 8) {
		const uint32_t value = peek(at + 4);

		RULE(type != AT_SYSINFO_EHDR && type != AT_BASE);
		RULE(type != AT_ENTRY || value == ENTRY);
		RULE(type != AT_PHDR || value == APP_CODE + sizeof(Elf32_Ehdr));
		if (type == AT_RANDOM || type == AT_EXECFN)
			get_own(text, value);
		if (type == AT_RANDOM)
			RULE(!randoms++ && random_is_fresh(text, 16));
	}
	RULE(randoms);
}

static void check_stack(uint32_t at)
{
	char text[64];

	RULE(at % 8 == 0 && at < RM_SHIELD_PRIVATE_END && app_can_read(at, 4));
	for (uint32_t count = peek(at); at += 4, count; count--)
		get_own(text, peek(at));
	RULE(!peek(at));
	while (peek(at += 4)) {
		get_own(text, peek(at));
		RULE(is_permitted(text));
	}
	check_auxiliaries(at + 4);
}

void start_process(void)
{
	const struct rm_shield_regs *app = &self->block.app;

	load_app();
	memory_set_rights(RM_SHIELD_BOUNCE(0), RM_SHIELD_BOUNCE(THREADS),
			  RM_SHIELD_WRITE);
	memory_set_rights(WINDOW(0), RM_USER_END, RM_SHIELD_WRITE);
	ranges_add(&self->call.outputs, APP_END,
		   RM_SHIELD_PRIVATE_END - APP_END);
	upcall(RM_UPCALL_START, offer_stack());

	RULE(app->pc == ENTRY - 1 && app->cpsr & THUMB);
	check_stack(app->sp);
	mappings_begin(app->sp);
	for (unsigned int i = 0; i < THREADS; i++)
		memory_set_rights(GUARD(i), GUARD(i) + PAGE, 0);
	memory_set_rights(APP_END - PAGE, APP_END, 0);
}
