// SPDX-License-Identifier: BSD-2-Clause
/* What each of the app's threads does: one action a step. */
#include "model.h"

bool is_forked;
struct leave leave;
uint32_t stale_word;

static const struct choice {
	action *act;
	unsigned int weight, themes;
	/* Its weight in a vforked child. */
	unsigned int in_child;
} choices[] = {
	{ act_open, 10, ALL, 4 },
	{ act_read, 8, ALL & ~LEAKS, 3 },
	{ act_write, 6, TMP | DEVICES | LEAKS, 3 },
	{ act_close, 2, ALL, 1 },
	{ act_close_range, 1, SEALS | DEVICES, 0 },
	{ act_dup, 2, ALL, 2 },
	{ act_make, 2, ALL, 0 },
	{ act_set_flags, 1, TMP | DEVICES, 0 },
	{ act_stat, 2, LISTS | SEALS | TMP, 0 },
	{ act_look, 1, LISTS | TMP, 0 },
	{ act_change, 4, LISTS | TMP | LEAKS, 0 },
	{ act_rename, 2, LISTS | TMP | LEAKS, 0 },
	{ act_enter, 3, LISTS | TMP | LEAKS, 0 },
	{ act_stray, 1, LISTS, 0 },
	{ act_seek, 1, ALL & ~LEAKS, 0 },
	{ act_describe, 1, ALL & ~LEAKS, 0 },
	{ act_resize, 2, TMP, 0 },
	{ act_list, 2, TMP, 0 },
	{ act_map, 4, ALL, 0 },
	{ act_unmap, 3, TMP, 0 },
	{ act_store, 3, TMP | DEVICES, 0 },
	{ act_control, 5, DEVICES, 0 },
	{ act_wait, 3, DEVICES, 3 },
	{ act_leak, 6, LEAKS, 1 },
	{ act_clone, 2, ALL, 0 },
	{ act_exit, 1, LISTS, 6 },
};

uint32_t output(uint32_t address, uint32_t size)
{
	ranges_add(&self->call.outputs, address, size);
	return address;
}

uint32_t any_size(void)
{
	return ANY_OF(0, 1, 8, 16, 64, 64, 100, 200, PAGE, 5000, 40000, 70000);
}

int32_t app_ask(uint32_t number, const uint32_t *args, size_t size)
{
	struct rm_shield_regs *app = &self->block.app;
	const uint32_t pc = leave.is_loader ? loader_pc : APP_CODE + 0x400;

	for (size_t i = 0; i < FUZZ_COUNT(app->r); i++)
		app->r[i] = stale_word ?: MARKER_WORD;
	memcpy(app->r, args, size);
	app->r[7] = self->call.form.number = number;
	app->pc = pc;
	upcall(RM_UPCALL_SYSCALL, 0);
	leave = (struct leave){ 0 };
	self->call.outputs.count = 0;
	return app->pc == pc ? (int32_t)app->r[0] : RM_SHIELD_RESTART;
}

static unsigned int weight_of(const struct choice *choice)
{
	return self->is_vforked	      ? choice->in_child :
	       choice->themes & theme ? choice->weight :
					0;
}

static void act(void)
{
	const struct choice *choice = choices;
	unsigned int left = 0;

	for (size_t i = 0; i < FUZZ_COUNT(choices); i++)
		left += weight_of(&choices[i]);
	for (left = fuzz_byte(step) % left; left >= weight_of(choice); choice++)
		left -= weight_of(choice);
	choice->act();
}

void app_run(void)
{
	is_forked |= self->first_upcall == RM_UPCALL_FORKED;
	if (self->first_upcall == RM_UPCALL_START)
		start_process();
	else
		upcall(self->first_upcall, 0);
	for (;;) {
		thread_yield();
		leave = (struct leave){ 0 };
		act();
		descriptors_check();
		mappings_check();
	}
}
