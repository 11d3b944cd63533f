// SPDX-License-Identifier: GPL-2.0
/* The sweep's coprocessor, NEON and device registers. */
#include <asm/cp15.h>
#include <asm/traps.h>
#include <imx6q/devices.h>
#include <linux/io.h>

#include "sweep.h"

#define MAX_READS 1024
#define MAX_WRITES 32
#define MAX_DEVICE_WORDS 1024

#define CPACR_NEON (CPACC_FULL(10) | CPACC_FULL(11))
#define FPEXC_ENABLE BIT(30)

/* Less the timers and the GIC's pending bits, which change by themselves. */
static struct window {
	u32 physical, size;
	void __iomem *mapped;
} windows[] = {
	{ IMX6_MPCORE + 0x100, 0xc }, /* the GIC's CPU interface */
	{ IMX6_MPCORE + 0x1000, 0x114 }, /* its distributor */
	{ IMX6_MPCORE + 0x1400, 0xa0 },
	{ IMX6_MPCORE + 0x1800, 0xa0 },
	{ IMX6_MPCORE + 0x1c00, 0x28 },
	{ IMX6_MPCORE, 0x58 }, /* the SCU */
	{ IMX6_L2 + 0x100, 0x124 }, /* the L2 controller */
	{ IMX6_L2 + 0x900, 0x58 },
	{ IMX6_L2 + 0xf40, 0x44 },
	{ IMX6_CCM, 0x8c },
	{ IMX6_ANATOP, 0x180 },
	{ IMX6_SRC, 0x48 },
	{ IMX6_GPC, 0x18 },
	{ IMX6_IOMUXC, 0x38 },
};

/* By window and offset: the two enables, the priority mask, the binary point. */
static const u32 gic_controls[][2] = { { 1, 0 }, { 0, 0 }, { 0, 4 }, { 0, 8 } };

static const struct sweep_stub *reads[MAX_READS], *writes[MAX_WRITES];
static size_t read_count, write_count;
static bool was_undefined;

static struct snapshot {
	u32 coprocessor[MAX_READS], devices[MAX_DEVICE_WORDS];
	struct sweep_neon neon;
} before, after;

static struct {
	u32 written[MAX_WRITES], gic[ARRAY_SIZE(gic_controls)], cpacr;
	struct sweep_neon neon;
} linux_had;

static u32 run(const struct sweep_stub *stub, u32 value)
{
	return ((u32(*)(u32))stub)(value);
}

static const struct sweep_stub *find_read(bool is_cp15, u32 opc1, u32 crn,
					  u32 crm, u32 opc2)
{
	return &sweep_reads[is_cp15 << 14 | (opc1 & 7) << 11 | (crn & 15) << 7 |
			    (crm & 15) << 3 | (opc2 & 7)];
}

/* The MRC that matches an MCR. */
static const struct sweep_stub *read_of(const struct sweep_stub *write)
{
	u32 i = write->instruction;

	return find_read(i >> 8 & 1, i >> 21, i >> 16, i, i >> 5);
}

static int skip_stub(struct pt_regs *regs, unsigned int instruction)
{
	if (regs->ARM_pc < (u32)sweep_reads ||
	    regs->ARM_pc >= (u32)sweep_writes_end)
		return 1;
	was_undefined = true;
	regs->ARM_pc += 4;
	return 0;
}

static int __init catch_undefined_stubs(void)
{
	static struct undef_hook hook = { .fn = skip_stub };

	register_undef_hook(&hook);
	return 0;
}
device_initcall(catch_undefined_stubs);

static bool is_defined(const struct sweep_stub *stub, u32 value)
{
	was_undefined = false;
	run(stub, value);
	return !READ_ONCE(was_undefined);
}

bool sweep_read_cp15(u32 opc1, u32 crn, u32 crm, u32 opc2, u32 *value)
{
	was_undefined = false;
	*value = run(find_read(true, opc1, crn, crm, opc2), 0);
	return !READ_ONCE(was_undefined);
}

int sweep_find_state(void)
{
	size_t words = 0;

	for (size_t i = 0; i < SWEEP_ENCODINGS && read_count < MAX_READS; i++)
		if (is_defined(&sweep_reads[i], 0))
			reads[read_count++] = &sweep_reads[i];
	for (const struct sweep_stub *w = sweep_writes; w < sweep_writes_end;
	     w++)
		if (is_defined(w, run(read_of(w), 0)))
			writes[write_count++] = w;
	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		windows[i].mapped =
			ioremap(windows[i].physical, windows[i].size);
		if (!windows[i].mapped)
			return -ENOMEM;
		words += windows[i].size / 4;
	}
	sweep_log("state %zu %zu %zu\n", read_count, write_count, words);
	return read_count < MAX_READS && words <= MAX_DEVICE_WORDS ? 0 : -E2BIG;
}

static void __iomem *gic_control(size_t i)
{
	return windows[gic_controls[i][0]].mapped + gic_controls[i][1];
}

static void take(struct snapshot *snapshot)
{
	u32 cpacr = get_copro_access(), *word = snapshot->devices;

	/* These come first, since their first use faults and so sets the DFAR. */
	for (size_t i = 0; i < ARRAY_SIZE(windows); i++)
		for (u32 at = 0; at < windows[i].size; at += 4)
			*word++ = readl_relaxed(windows[i].mapped + at);
	for (size_t i = 0; i < read_count; i++)
		snapshot->coprocessor[i] = run(reads[i], 0);
	set_copro_access(CPACR_NEON);
	sweep_store_neon(&snapshot->neon);
	set_copro_access(cpacr);
}

static void vary_neon(void)
{
	struct sweep_neon neon;

	linux_had.cpacr = get_copro_access();
	set_copro_access(CPACR_NEON);
	sweep_store_neon(&linux_had.neon);
	for (size_t i = 0; i < ARRAY_SIZE(neon.halves); i++)
		neon.halves[i] = sweep_random();
	neon.fpscr = sweep_random();
	neon.fpexc = sweep_random() & FPEXC_ENABLE;
	sweep_load_neon(&neon);
	set_copro_access(sweep_random());
}

void sweep_vary_state(bool mask_linux)
{
	for (size_t i = 0; i < write_count; i++)
		linux_had.written[i] = run(read_of(writes[i]), 0);
	for (size_t i = 0; i < write_count; i++)
		run(writes[i], sweep_random());
	/* Each is often left alone, or no call would ever be interrupted. */
	for (size_t i = 0; i < ARRAY_SIZE(gic_controls); i++) {
		linux_had.gic[i] = readl_relaxed(gic_control(i));
		if (mask_linux || sweep_random() % 8 == 0)
			writel_relaxed(mask_linux ? 0 : sweep_random(),
				       gic_control(i));
	}
	vary_neon();
	take(&before);
}

void sweep_compare_state(void)
{
	const u32 *was = before.devices, *is = after.devices;

	take(&after);
	for (size_t i = 0; i < read_count; i++)
		if (after.coprocessor[i] != before.coprocessor[i])
			sweep_log("changed mrc-%08x %08x\n",
				  reads[i]->instruction, after.coprocessor[i]);
	for (size_t i = 0; i < ARRAY_SIZE(windows); i++)
		for (u32 at = 0; at < windows[i].size; at += 4, was++, is++)
			if (*is != *was)
				sweep_log("changed device-%08x %08x\n",
					  windows[i].physical + at, *is);
	for (size_t i = 0; i < ARRAY_SIZE(after.neon.halves); i += 2)
		if (memcmp(&after.neon.halves[i], &before.neon.halves[i], 8))
			sweep_log("changed d%zu %8phN\n", i / 2,
				  &after.neon.halves[i]);
	if (after.neon.fpscr != before.neon.fpscr)
		sweep_log("changed fpscr %08x\n", after.neon.fpscr);
	if (after.neon.fpexc != before.neon.fpexc)
		sweep_log("changed fpexc %08x\n", after.neon.fpexc);
}

void sweep_restore_state(void)
{
	set_copro_access(CPACR_NEON);
	sweep_load_neon(&linux_had.neon);
	set_copro_access(linux_had.cpacr);
	for (size_t i = 0; i < ARRAY_SIZE(gic_controls); i++)
		writel_relaxed(linux_had.gic[i], gic_control(i));
	for (size_t i = 0; i < write_count; i++)
		run(writes[i], linux_had.written[i]);
}
