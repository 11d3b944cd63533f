// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A QEMU plugin. For each window between the guest's marks it appends a line to
 * the file `out`: the longest run of instructions with IRQs masked, and then
 * each core's instructions, the marking core's first.
 *
 * It needs --icount, under which the cores take turns on one thread. QEMU then
 * names the core that translated a block, not the one that runs it, so this
 * tells them apart by TPIDRPRW, where Linux keeps a value for each.
 */
#include <inttypes.h>
#include <qemu-plugin.h>
#include <stdio.h>
#include <string.h>

#include "marks.h"

#define CORES 4
#define CPSR_I 0x80

struct core {
	uint32_t id; /* 0 until it is seen */
	uint64_t count;
	uint64_t last_unmasked;
	bool was_masked;
};

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static struct core cores[CORES];
static struct core *running = cores;
static struct qemu_plugin_register *cpsr, *core_id;
static GByteArray *value;
static FILE *out;
static bool in_window;
static uint64_t longest_masked;

static struct qemu_plugin_register *find_register(const char *name)
{
	g_autoptr(GArray) all = qemu_plugin_get_registers();

	for (guint i = 0; i < all->len; i++) {
		qemu_plugin_reg_descriptor *reg =
			&g_array_index(all, qemu_plugin_reg_descriptor, i);

		if (!strcmp(reg->name, name))
			return reg->handle;
	}
	g_error("the core has no %s", name);
}

static uint32_t read_register(struct qemu_plugin_register *reg)
{
	g_byte_array_set_size(value, 0);
	qemu_plugin_read_register(reg, value);
	return GUINT32_FROM_LE(*(uint32_t *)value->data);
}

static struct core *find_core(uint32_t id)
{
	for (int i = 0; i < CORES; i++) {
		if (!cores[i].id)
			cores[i].id = id;
		if (id && cores[i].id == id)
			return &cores[i];
	}
	g_error("TPIDRPRW does not tell the cores apart");
}

static void on_instruction(unsigned int index, void *unused)
{
	running->count++;
}

/* A change to the mask ends a block, so its start speaks for all of it. */
static void on_block(unsigned int index, void *unused)
{
	if (!in_window)
		return;
	running = find_core(read_register(core_id));
	if (!running->was_masked)
		running->last_unmasked = running->count;
	longest_masked =
		MAX(longest_masked, running->count - running->last_unmasked);
	running->was_masked = read_register(cpsr) & CPSR_I;
}

static void on_start(unsigned int index, void *unused)
{
	cpsr = find_register("cpsr");
	core_id = find_register("TPIDRPRW");
	memset(cores, 0, sizeof(cores));
	longest_masked = 0;
	in_window = true;
}

static void on_stop(unsigned int index, void *unused)
{
	fprintf(out, "%" PRIu64, longest_masked);
	for (int i = 0; i < CORES; i++)
		fprintf(out, " %" PRIu64, cores[i].count);
	fputc('\n', out);
	fflush(out);
	in_window = false;
}

static void on_translation(qemu_plugin_id_t id, struct qemu_plugin_tb *block)
{
	qemu_plugin_register_vcpu_tb_exec_cb(block, on_block,
					     QEMU_PLUGIN_CB_R_REGS, NULL);
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *insn =
			qemu_plugin_tb_get_insn(block, i);
		qemu_plugin_vcpu_udata_cb_t callback = on_instruction;
		uint32_t word = 0;

		qemu_plugin_insn_data(insn, &word, sizeof(word));
		if (word == MARK_START)
			callback = on_start;
		else if (word == MARK_STOP)
			callback = on_stop;
		qemu_plugin_register_vcpu_insn_exec_cb(
			insn, callback, QEMU_PLUGIN_CB_NO_REGS, NULL);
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
	value = g_byte_array_new();
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	return 0;
}
