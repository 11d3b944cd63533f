// SPDX-License-Identifier: GPL-2.0
/* Stands between the TEE driver and the SMC instruction. See sweep.h. */
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/prandom.h>
#include <linux/proc_fs.h>
#include <linux/seq_buf.h>
#include <linux/tee_core.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <hal/memory_map.h>

#include "optee_private.h"
#include "optee_smc.h"
#include "sweep.h"

#define LOG_SIZE SZ_16M
/* The driver allocates from the start of the pool, so this has every message. */
#define WATCHED SZ_256K
#define MAX_MESSAGE 512
#define RESULTS 4
#define RPC_PARAMS 4
#define STREX_FAILED 1
#define PSR_RESERVED 0x00f00000
#define PSR_FLAGS 0xf80f0000

static const char *const names[SWEEP_CORE_WORDS] = {
	"r0",	  "r1",	      "r2",	 "r3",	    "r4",	"r5",
	"r6",	  "r7",	      "r8",	 "r9",	    "r10",	"r11",
	"r12",	  "lr",	      "cpsr",	 "ldrex",   "sp_usr",	"lr_usr",
	"r8_fiq", "r9_fiq",   "r10_fiq", "r11_fiq", "r12_fiq",	"sp_fiq",
	"lr_fiq", "spsr_fiq", "sp_irq",	 "lr_irq",  "spsr_irq", "sp_abt",
	"lr_abt", "spsr_abt", "sp_und",	 "lr_und",  "spsr_und", "spsr_svc",
};

static struct seq_buf log;
static struct rnd_state generator;
static struct hrtimer interrupter;
static u32 *pool, *pool_before, pool_address;

void sweep_log(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	seq_buf_vprintf(&log, format, arguments);
	va_end(arguments);
}

u32 sweep_random(void)
{
	return prandom_u32_state(&generator);
}

static void compare_pool(void)
{
	for (size_t i = 0; i < WATCHED / 4; i++)
		if (pool[i] != pool_before[i])
			sweep_log("pool %zx %4phN\n", pool_address + 4 * i,
				  &pool[i]);
}

static void run_varied(void (*run)(void), const u32 *arguments, size_t count)
{
	u32 given[SWEEP_CORE_WORDS];
	size_t first = count ? RESULTS : 0;

	for (size_t i = 0; i < SWEEP_CORE_WORDS; i++)
		given[i] = i < count ? arguments[i] : sweep_random();
	for (size_t i = SWEEP_BANKED; i < SWEEP_CORE_WORDS; i++)
		if (strstarts(names[i], "spsr"))
			given[i] &= ~PSR_RESERVED;
	given[SWEEP_FLAGS] &= PSR_FLAGS;
	given[SWEEP_FLAGS] |= arch_local_save_flags() & ~PSR_FLAGS;
	given[SWEEP_EXCLUSIVE] = STREX_FAILED;
	memcpy(sweep_core, given, sizeof(given));

	sweep_vary_state(!count);
	run();
	sweep_compare_state();
	sweep_restore_state();

	for (size_t i = first; i < SWEEP_CORE_WORDS; i++)
		if (sweep_core[i] != given[i])
			sweep_log("changed %s %08x\n", names[i], sweep_core[i]);
}

static void log_bytes(const char *what, u32 physical, size_t size)
{
	const u8 *bytes = (u8 *)pool + (physical - pool_address);

	sweep_log("%s %x ", what, physical);
	for (size_t i = 0; i < size; i++)
		sweep_log("%02x", bytes[i]);
	sweep_log("\n");
}

/* The message of a yielding call, and each buffer that it may answer in. */
static void log_message(u32 physical)
{
	const struct optee_msg_arg *message =
		(void *)pool + (physical - pool_address);
	size_t size = OPTEE_MSG_GET_ARG_SIZE(message->num_params);

	log_bytes("message", physical, size);
	log_bytes("rpc", physical + size, OPTEE_MSG_GET_ARG_SIZE(RPC_PARAMS));
	for (size_t i = 0; i < message->num_params; i++) {
		const struct optee_msg_param *param = &message->params[i];

		if (param->attr == OPTEE_MSG_ATTR_TYPE_TMEM_OUTPUT ||
		    param->attr == OPTEE_MSG_ATTR_TYPE_TMEM_INOUT)
			log_bytes(
				"buffer", param->u.tmem.buf_ptr,
				min_t(size_t, param->u.tmem.size, MAX_MESSAGE));
	}
}

void sweep_smc(unsigned long a0, unsigned long a1, unsigned long a2,
	       unsigned long a3, unsigned long a4, unsigned long a5,
	       unsigned long a6, unsigned long a7, struct arm_smccc_res *result)
{
	const u32 arguments[] = { a0, a1, a2, a3, a4, a5, a6, a7 };

	if (!pool_before) {
		arm_smccc_smc(a0, a1, a2, a3, a4, a5, a6, a7, result);
		return;
	}
	guard(irqsave)();
	sweep_log("smc %d %lx\n", current->pid, a0);
	if (a0 == OPTEE_SMC_CALL_WITH_RPC_ARG)
		log_message(a2);
	memcpy(pool_before, pool, WATCHED);
	/* From 8 microseconds to 16 milliseconds: both kinds of call get cut. */
	hrtimer_start(&interrupter, 8 * NSEC_PER_USEC << sweep_random() % 12,
		      HRTIMER_MODE_REL);
	run_varied(sweep_core_call, arguments, ARRAY_SIZE(arguments));
	compare_pool();
	sweep_log("result %x %x %x %x\n", sweep_core[0], sweep_core[1],
		  sweep_core[2], sweep_core[3]);
	*result = (struct arm_smccc_res){ sweep_core[0], sweep_core[1],
					  sweep_core[2], sweep_core[3] };
}

static enum hrtimer_restart do_nothing(struct hrtimer *timer)
{
	return HRTIMER_NORESTART;
}

static int is_optee(struct tee_ioctl_version_data *version, const void *data)
{
	return version->impl_id == TEE_IMPL_ID_OPTEE;
}

static int start(u32 seed)
{
	struct tee_context *context =
		tee_client_open_context(NULL, is_optee, NULL, NULL);
	struct optee *optee;
	int error;

	if (IS_ERR(context))
		return PTR_ERR(context);
	optee = tee_get_drvdata(context->teedev);
	pool = optee->smc.memremaped_shm;
	pool_address = PFN_PHYS(vmalloc_to_pfn(pool));
	/* Linux has left there the modules that it loaded at boot. */
	memset((u8 *)pool + WATCHED, 0,
	       RM_SHARED_POOL_SIZE - PAGE_SIZE - WATCHED);
	seq_buf_init(&log, vmalloc(LOG_SIZE), LOG_SIZE);
	if (!log.buffer)
		return -ENOMEM;
	error = sweep_find_state();
	if (error)
		return error;
	prandom_seed_state(&generator, seed);
	hrtimer_init(&interrupter, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	interrupter.function = do_nothing;
	pool_before = kmalloc(WATCHED, GFP_KERNEL);
	optee->smc.invoke_fn = sweep_smc;
	return pool_before ? 0 : -ENOMEM;
}

/* With Linux's interrupts shut off at the GIC, only a secure one can end it. */
static void wait_for_secure_interrupt(void)
{
	guard(irqsave)();
	memcpy(pool_before, pool, WATCHED);
	sweep_log("wait\n");
	run_varied(sweep_core_wait, NULL, 0);
	compare_pool();
}

static ssize_t obey(struct file *file, const char __user *user, size_t size,
		    loff_t *position)
{
	char line[32] = "";
	u32 seed;

	if (size >= sizeof(line) || copy_from_user(line, user, size))
		return -EINVAL;
	if (sscanf(line, "start %u", &seed) == 1 && !log.buffer &&
	    num_online_cpus() == 1)
		return start(seed) ?: size;
	if (!sysfs_streq(line, "wait") || !pool_before)
		return -EINVAL;
	wait_for_secure_interrupt();
	return size;
}

static ssize_t read_log(struct file *file, char __user *user, size_t size,
			loff_t *position)
{
	if (seq_buf_has_overflowed(&log))
		return -EOVERFLOW;
	return simple_read_from_buffer(user, size, position, log.buffer,
				       log.len);
}

static const struct proc_ops operations = { .proc_read = read_log,
					    .proc_write = obey };

static int __init add_file(void)
{
	return proc_create("sweep", 0600, NULL, &operations) ? 0 : -ENOMEM;
}
late_initcall(add_file);
