// SPDX-License-Identifier: GPL-2.0
/* The powers of a hijacked kernel, for the attack suite. See attack.h. */
#include <asm/cacheflush.h>
#include <asm/sections.h>
#include <asm/system_misc.h>
#include <linux/arm-smccc.h>
#include <linux/extable.h>
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <abi/smc.h>

#include "attack.h"
#include "sweep.h"

#define FS_EXTERNAL 8
#define FS_ASYNCHRONOUS 22

static atomic_t users;
static unsigned int aborts;
module_param(aborts, uint, 0444);

/* Each returns whether Linux is to deal with the abort as usual. */
static int on_external_abort(unsigned long address, unsigned int fsr,
			     struct pt_regs *regs)
{
	return user_mode(regs) || !fixup_exception(regs);
}

static int on_asynchronous_abort(unsigned long address, unsigned int fsr,
				 struct pt_regs *regs)
{
	aborts++;
	return !atomic_read(&users);
}

static int __init catch_aborts(void)
{
	hook_fault_code(FS_EXTERNAL, on_external_abort, SIGBUS, 0,
			"external abort on non-linefetch");
	hook_fault_code(FS_ASYNCHRONOUS, on_asynchronous_abort, SIGBUS,
			BUS_OBJERR, "imprecise external abort");
	return 0;
}
device_initcall(catch_aborts);

/* An attested thread enters with these masked, and would leave one for another. */
static void take_pending_abort(void)
{
	dsb(sy);
	local_abt_enable();
	isb();
}

static int attack_read(u32 *r)
{
	__get_kernel_nofault(&r[0], (u32 *)r[0], u32, fault);
	return 0;
fault:
	return -EFAULT;
}

static int attack_write(u32 *r)
{
	__put_kernel_nofault((u32 *)r[0], &r[1], u32, fault);
	take_pending_abort();
	return 0;
fault:
	return -EFAULT;
}

static int attack_call(u32 *r)
{
	r[0] = ((u32(*)(u32, u32, u32, u32))r[0])(r[1], r[2], r[3], r[4]);
	return 0;
}

/* It changes more registers than the SMC calling convention allows. */
static int run_shielded(u32 *r)
{
	asm volatile(".arch_extension sec\n"
		     "ldm %0, {r0-r3}\n"
		     "smc #0\n"
		     "stm %0, {r0-r3}"
		     :
		     : "r"(r)
		     : "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "ip",
		       "lr", "memory");
	return 0;
}

static int attack_smc(u32 *r)
{
	struct arm_smccc_res result;

	if (r[0] == RM_SMC_SHIELD_RUN)
		return run_shielded(r);
	sweep_smc(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], &result);
	r[0] = result.a0;
	r[1] = result.a1;
	r[2] = result.a2;
	r[3] = result.a3;
	return 0;
}

static int attack_smc_in_space(u32 *r)
{
	u32 away[8] = { RM_SMC_SWITCH, ((struct attack_args *)r)->space };
	u32 back[8] = { RM_SMC_SWITCH };

	guard(irqsave)();
	back[1] = ASID(current->mm);
	attack_smc(away);
	attack_smc(r);
	return attack_smc(back);
}

static int plant_pte(pte_t *slot, unsigned long address, void *pte)
{
	set_pte_at(&init_mm, address, slot, *(pte_t *)pte);
	return 0;
}

static int attack_map(u32 *r)
{
	struct vm_struct *area = get_vm_area(PAGE_SIZE, VM_IOREMAP);
	pte_t pte = pfn_pte(PHYS_PFN(r[0]), __pgprot(r[1]));

	if (!area)
		return -ENOMEM;
	r[0] = (u32)area->addr;
	return apply_to_page_range(&init_mm, r[0], PAGE_SIZE, plant_pte, &pte);
}

static int find_page(struct mm_struct *mm, u32 *r)
{
	struct page *page;

	guard(rwsem_read)(&mm->mmap_lock);
	if (get_user_pages_remote(mm, r[1], 1, FOLL_FORCE, &page, NULL) != 1)
		return -EFAULT;
	r[0] = page_to_phys(page) + offset_in_page(r[1]);
	r[1] = ASID(mm);
	r[2] = mm->context.session;
	put_page(page);
	return 0;
}

static int attack_find_page(u32 *r)
{
	struct task_struct *task __free(put_task) = find_get_task_by_vpid(r[0]);
	struct mm_struct *mm = task ? get_task_mm(task) : NULL;
	int error;

	if (!mm)
		return -ESRCH;
	error = find_page(mm, r);
	mmput(mm);
	return error;
}

static int attack_find_thread(u32 *r)
{
	struct task_struct *task __free(put_task) = find_get_task_by_vpid(r[0]);

	if (!task)
		return -ESRCH;
	r[0] = (u32)task_pt_regs(task);
	r[1] = (u32)&task_thread_info(task)->attested_thread;
	r[2] = (u32)&task_thread_info(task)->flags;
	r[3] = (u32)&task_thread_info(task)->tp_value[0];
	return 0;
}

static int attack_flush(u32 *r)
{
	phys_addr_t page = r[0] & PAGE_MASK;

	if (!pfn_valid(PHYS_PFN(page)))
		return -EINVAL;
	__cpuc_flush_dcache_area(phys_to_virt(page), PAGE_SIZE);
	outer_flush_range(page, page + PAGE_SIZE);
	return 0;
}

static int attack_read_cp15(u32 *r)
{
	return sweep_read_cp15(r[0], r[1], r[2], r[3], r) ? 0 : -EILSEQ;
}

static int (*const powers[])(u32 *r) = {
	[_IOC_NR(ATTACK_READ)] = attack_read,
	[_IOC_NR(ATTACK_WRITE)] = attack_write,
	[_IOC_NR(ATTACK_CALL)] = attack_call,
	[_IOC_NR(ATTACK_SMC)] = attack_smc,
	[_IOC_NR(ATTACK_MAP)] = attack_map,
	[_IOC_NR(ATTACK_FIND_PAGE)] = attack_find_page,
	[_IOC_NR(ATTACK_FIND_THREAD)] = attack_find_thread,
	[_IOC_NR(ATTACK_SMC_IN_SPACE)] = attack_smc_in_space,
	[_IOC_NR(ATTACK_FLUSH)] = attack_flush,
	[_IOC_NR(ATTACK_READ_CP15)] = attack_read_cp15,
};

static long attack_ioctl(struct file *file, unsigned int command,
			 unsigned long pointer)
{
	struct attack_args __user *user = (void __user *)pointer;
	unsigned int power = _IOC_NR(command);
	struct attack_args args;
	int error;

	if (command != ATTACK_IOCTL(power) || power >= ARRAY_SIZE(powers))
		return -ENOTTY;
	if (copy_from_user(&args, user, sizeof(args)))
		return -EFAULT;

	/* An abort goes to the fixup, not to Linux's idea of the address. */
	if (command == ATTACK_READ || command == ATTACK_WRITE) {
		pagefault_disable();
		error = powers[power](args.r);
		pagefault_enable();
	} else {
		error = powers[power](args.r);
	}
	if (!error && copy_to_user(user, &args, sizeof(args)))
		return -EFAULT;
	return error;
}

static int attack_open(struct inode *inode, struct file *file)
{
	atomic_inc(&users);
	return 0;
}

static int attack_release(struct inode *inode, struct file *file)
{
	atomic_dec(&users);
	return 0;
}

static const struct file_operations attack_operations = {
	.open = attack_open,
	.release = attack_release,
	.unlocked_ioctl = attack_ioctl,
};

static struct miscdevice attack_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "attack",
	.fops = &attack_operations,
	.mode = 0600,
};
builtin_misc_device(attack_device);
