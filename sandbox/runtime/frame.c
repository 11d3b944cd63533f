// SPDX-License-Identifier: BSD-2-Clause
/* Signal frames, laid out as Linux's are on ARM, and the stacks that they go on. */
#include "access.h"
#include "calls.h"
#include "signal.h"

#define SS_ONSTACK 1U
#define SS_DISABLE 2U
#define SS_AUTODISARM (1U << 31)
#define SMALLEST_STACK 2048
#define VFP_MAGIC 0x56465001U
#define FPEXC_ENABLED (1U << 30)
#define PSR_USER 0x10U
#define PSR_ASYNC_ABORT_MASK (1U << 8)

struct context {
	uint32_t flags, link;
	struct rt_signal_stack stack;
	uint32_t trap, error, old_mask;
	struct rm_shield_regs regs;
	uint32_t fault_address;
	uint64_t mask, unused[15];
	struct {
		uint32_t magic, size;
		struct rt_fp registers;
		uint32_t fpexc, fpinst[2];
	} vfp;
	uint32_t end[56];
};

struct frame {
	struct rt_siginfo info;
	struct context context;
};

_Static_assert(offsetof(struct context, vfp) == 232 &&
		       sizeof(struct context) == 744,
	       "it is a ucontext_t");

static bool is_on_stack(const struct rt_signal_stack *stack, uint32_t sp)
{
	return !(stack->flags & SS_AUTODISARM) &&
	       sp - stack->base - 1 < stack->size;
}

static struct rt_signal_stack describe_stack(const struct rt_thread *thread)
{
	struct rt_signal_stack stack = thread->signal_stack;

	if (!stack.size)
		stack.flags = SS_DISABLE;
	else if (is_on_stack(&stack, thread->block->app.sp))
		stack.flags |= SS_ONSTACK;
	return stack;
}

static int32_t set_stack(struct rt_thread *thread, struct rt_signal_stack stack)
{
	const uint32_t mode = stack.flags & ~SS_AUTODISARM;

	if (is_on_stack(&thread->signal_stack, thread->block->app.sp))
		return -EPERM;
	if (mode > SS_DISABLE)
		return -EINVAL;
	if (mode == SS_DISABLE)
		stack.base = stack.size = 0;
	else if (stack.size < SMALLEST_STACK)
		return -ENOMEM;
	stack.flags &= SS_AUTODISARM;
	thread->signal_stack = stack;
	return 0;
}

int32_t rt_sigaltstack(struct rt_thread *thread, const uint32_t *args)
{
	const struct rt_signal_stack old = describe_stack(thread);
	struct rt_signal_stack stack;
	int32_t error = 0;

	if (args[0])
		error = rt_get(stack, args[0]) ? set_stack(thread, stack) :
						 -EFAULT;
	return error || !args[1] || rt_put(args[1], old) ? error : -EFAULT;
}

static void save_context(struct rt_thread *thread, struct context *context)
{
	*context = (struct context){
		.stack = describe_stack(thread),
		.old_mask = (uint32_t)thread->mask,
		.regs = thread->block->app,
		.fault_address = thread->block->fault.address,
		.mask = thread->mask,
		.vfp = { VFP_MAGIC, sizeof(context->vfp),
			 .fpexc = FPEXC_ENABLED },
	};
	context->regs.cpsr =
		(context->regs.cpsr & ~PSR_ASYNC_ABORT_MASK) | PSR_USER;
	rt_fp_save(&context->vfp.registers);
}

bool rt_enter_handler(struct rt_thread *thread, const struct rt_action *action,
		      const struct rt_siginfo *info)
{
	struct rm_shield_regs *app = &thread->block->app;
	struct rt_signal_stack *stack = &thread->signal_stack;
	const bool has_info = action->flags & SA_SIGINFO;
	struct frame frame = { .info = *info };
	uint32_t sp = app->sp;

	save_context(thread, &frame.context);
	if (action->flags & SA_ONSTACK && stack->size &&
	    !is_on_stack(stack, sp))
		sp = stack->base + stack->size;
	sp = (sp - sizeof(frame)) & -8U;
	if (!rt_put(sp, frame))
		return false;
	if (stack->flags & SS_AUTODISARM)
		*stack = (struct rt_signal_stack){ 0 };

	app->r[0] = info->signal;
	app->r[1] = sp;
	app->r[2] = sp + sizeof(frame.info);
	app->sp = has_info ? app->r[1] : app->r[2];
	app->lr = action->flags & SA_RESTORER ? action->restorer :
						rt_default_restorer(has_info);
	app->pc = action->handler & (action->handler & 1 ? ~1U : ~3U);
	app->cpsr = action->handler & 1 ? RT_THUMB : 0;
	return true;
}

/* Only the app has been able to change the frame, so it gets what that says. */
int32_t rt_sigreturn(struct rt_thread *thread, const uint32_t *args)
{
	struct rm_shield_regs *app = &thread->block->app;
	const bool has_info = rt_call_number(thread) == __NR_rt_sigreturn;
	struct context context;

	(void)args;
	if (!rt_get(context, app->sp + has_info * sizeof(struct rt_siginfo)) ||
	    context.vfp.magic != VFP_MAGIC)
		rt_crash(thread, SIGSEGV, app->sp);
	*app = context.regs;
	rt_fp_load(&context.vfp.registers);
	set_stack(thread, context.stack);
	rt_set_mask(thread, context.mask);
	thread->has_returned = true;
	return 0;
}
