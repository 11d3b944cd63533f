// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A QEMU plugin. For each window between the guest's marks it appends a line to
 * the file `out`: the marking core's longest run of instructions with IRQs
 * masked, and then each core's instructions.
 *
 * Use one core, or no --icount: when cores take turns on one thread, QEMU
 * credits a block to the core that translated it.
 */
#include <inttypes.h>
#include <qemu-plugin.h>
#include <stdio.h>
#include <string.h>

#include "marks.h"

#define CPSR_I 0x80

struct core {
	uint64_t count;
	uint64_t at_start;
	uint64_t last_unmasked;
	uint64_t longest_masked;
	bool was_masked;
	GByteArray *value;
	struct qemu_plugin_register *cpsr;
};

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static struct qemu_plugin_scoreboard *cores;
static FILE *out;
static _Atomic bool in_window;

static struct core *core_at(int index)
{
	return qemu_plugin_scoreboard_find(cores, index);
}

/* Only while the core is running: QEMU looks at whichever one is. */
static struct qemu_plugin_register *find_cpsr(void)
{
	g_autoptr(GArray) all = qemu_plugin_get_registers();

	for (guint i = 0; i < all->len; i++) {
		qemu_plugin_reg_descriptor *reg =
			&g_array_index(all, qemu_plugin_reg_descriptor, i);

		if (!strcmp(reg->name, "cpsr"))
			return reg->handle;
	}
	g_assert_not_reached();
}

/* A change to the mask ends a block, so its start speaks for all of it. */
static void on_block(unsigned int index, void *unused)
{
	struct core *core;

	if (!in_window)
		return;
	core = core_at(index);
	if (!core->value) {
		core->value = g_byte_array_new();
		core->cpsr = find_cpsr();
	}
	if (!core->was_masked)
		core->last_unmasked = core->count;
	core->longest_masked =
		MAX(core->longest_masked, core->count - core->last_unmasked);
	g_byte_array_set_size(core->value, 0);
	qemu_plugin_read_register(core->cpsr, core->value);
	core->was_masked = core->value->data[0] & CPSR_I;
}

static void on_start(unsigned int index, void *unused)
{
	for (int i = 0; i < qemu_plugin_num_vcpus(); i++) {
		core_at(i)->at_start = core_at(i)->count;
		core_at(i)->was_masked = false;
		core_at(i)->longest_masked = 0;
	}
	in_window = true;
}

static void on_stop(unsigned int index, void *unused)
{
	fprintf(out, "%" PRIu64, core_at(index)->longest_masked);
	for (int i = 0; i < qemu_plugin_num_vcpus(); i++)
		fprintf(out, " %" PRIu64,
			core_at(i)->count - core_at(i)->at_start);
	fputc('\n', out);
	fflush(out);
	in_window = false;
}

static void on_translation(qemu_plugin_id_t id, struct qemu_plugin_tb *block)
{
	qemu_plugin_u64 count =
		qemu_plugin_scoreboard_u64_in_struct(cores, struct core, count);

	qemu_plugin_register_vcpu_tb_exec_cb(block, on_block,
					     QEMU_PLUGIN_CB_R_REGS, NULL);
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *insn =
			qemu_plugin_tb_get_insn(block, i);
		uint32_t word = 0;

		qemu_plugin_register_vcpu_insn_exec_inline_per_vcpu(
			insn, QEMU_PLUGIN_INLINE_ADD_U64, count, 1);
		qemu_plugin_insn_data(insn, &word, sizeof(word));
		if (word == MARK_START || word == MARK_STOP)
			qemu_plugin_register_vcpu_insn_exec_cb(
				insn, word == MARK_START ? on_start : on_stop,
				QEMU_PLUGIN_CB_NO_REGS, NULL);
	}
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id,
					   const qemu_info_t *info, int argc,
					   char **argv)
{
	if (argc != 1 || !g_str_has_prefix(argv[0], "out="))
		return -1;
	out = fopen(argv[0] + strlen("out="), "w");
	if (!out)
		return -1;
	cores = qemu_plugin_scoreboard_new(sizeof(struct core));
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	return 0;
}
