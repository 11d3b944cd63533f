// SPDX-License-Identifier: BSD-2-Clause
/*
 * Linux knows only that a signal has a handler. When it says that one has come,
 * the runtime decides from its own records whether the app can get it just now.
 */
#include "signal.h"

#include "access.h"
#include "calls.h"
#include "clock.h"
#include "regions.h"

#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define SI_USER 0
#define SI_TIMER (-2)
#define SOME_HANDLER 0x1000U
#define UNBLOCKABLE (RT_SIGNAL_BIT(SIGKILL) | RT_SIGNAL_BIT(SIGSTOP))
#define FAULT_SIGNALS                                     \
	(RT_SIGNAL_BIT(SIGILL) | RT_SIGNAL_BIT(SIGTRAP) | \
	 RT_SIGNAL_BIT(SIGBUS) | RT_SIGNAL_BIT(SIGFPE) |  \
	 RT_SIGNAL_BIT(SIGSEGV) | RT_SIGNAL_BIT(SIGSYS))

#define FSR_STATUS 0x40fU
#define FSR_ALIGNMENT 1
#define FSR_DEBUG 2

static struct rt_action actions[RT_SIGNALS];
/* Until the app sets an action, only Linux knows if it inherited SIG_IGN. */
static uint64_t known;

static struct rt_action *action_locked(struct rt_thread *thread,
				       uint32_t signal)
{
	return &(thread->is_vforked ? thread->own_actions :
				      actions)[signal - 1];
}

void rt_signals_vfork_locked(struct rt_thread *child)
{
	memcpy(child->own_actions, actions, sizeof(actions));
}

void rt_signals_start(struct rt_thread *thread)
{
	const uint32_t mask = thread->bounce + RT_SCRATCH;

	if (rt_host(rt_sigprocmask, SIG_BLOCK, 0, mask, sizeof(thread->mask)) ||
	    !rt_get(thread->mask, mask))
		rt_lied(__NR_rt_sigprocmask);
}

/* While a signal waits, Linux must go on blocking all: it has room for one. */
static int32_t tell_mask(struct rt_thread *thread, uint64_t mask)
{
	rt_put(thread->bounce + RT_SCRATCH, mask);
	return rt_ask(__NR_rt_sigprocmask,
		      RT_ARGS(SIG_SETMASK, thread->bounce + RT_SCRATCH, 0,
			      sizeof(mask)));
}

void rt_set_mask(struct rt_thread *thread, uint64_t mask)
{
	thread->mask = mask & ~UNBLOCKABLE;
	tell_mask(thread, thread->mask);
}

int32_t rt_sigprocmask(struct rt_thread *thread, const uint32_t *args)
{
	const uint64_t old = thread->mask;
	uint64_t mask;

	if (args[3] != sizeof(mask) || (args[1] && args[0] > SIG_SETMASK))
		return -EINVAL;
	if (args[1]) {
		if (!rt_get(mask, args[1]))
			return -EFAULT;
		mask = args[0] == SIG_BLOCK   ? old | mask :
		       args[0] == SIG_UNBLOCK ? old & ~mask :
						mask;
		mask &= ~UNBLOCKABLE;
		if (mask != old && tell_mask(thread, mask) == RM_SHIELD_RESTART)
			return RM_SHIELD_RESTART;
		thread->mask = mask;
	}
	return !args[2] || rt_put(args[2], old) ? 0 : -EFAULT;
}

/* Returns whether Linux had been ignoring the signal. */
static bool tell_action(struct rt_thread *thread, uint32_t signal,
			const struct rt_action *action)
{
	const uint32_t at = thread->bounce + RT_SCRATCH;
	struct rt_action theirs = { 0, 0, 0, { UINT32_MAX, UINT32_MAX } };

	if (action) {
		theirs.handler = action->handler > SIG_IGN ? SOME_HANDLER :
							     action->handler;
		theirs.flags = action->flags & ~(SA_ONSTACK | SA_RESTORER);
		rt_put(at, theirs);
	}
	rt_host(rt_sigaction, signal, action ? at : 0, at, sizeof(theirs.mask));
	return rt_get(theirs, at) && theirs.handler == SIG_IGN;
}

int32_t rt_sigaction(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t signal = args[0];
	struct rt_action wanted, old, *action;
	bool is_known;

	if (args[3] != sizeof(wanted.mask) || signal - 1 >= RT_SIGNALS ||
	    (args[1] && RT_SIGNAL_BIT(signal) & UNBLOCKABLE))
		return -EINVAL;
	if (args[1] && !rt_get(wanted, args[1]))
		return -EFAULT;

	rt_lock();
	action = action_locked(thread, signal);
	old = *action;
	is_known = known & RT_SIGNAL_BIT(signal);
	if ((args[1] || !is_known) &&
	    tell_action(thread, signal, args[1] ? &wanted : NULL) &&
	    !is_known && old.handler == SIG_DFL)
		old.handler = SIG_IGN;
	*action = args[1] ? wanted : old;
	if (!thread->is_vforked)
		known |= RT_SIGNAL_BIT(signal);
	rt_unlock();
	return !args[2] || rt_put(args[2], old) ? 0 : -EFAULT;
}

int32_t rt_begin_masked(struct rt_thread *thread, uint32_t from, uint32_t size,
			uint32_t *sent)
{
	*sent = 0;
	if (!from)
		return 0;
	if (size != sizeof(thread->call_mask))
		return -EINVAL;
	if (!rt_get(thread->call_mask, from))
		return -EFAULT;
	thread->has_call_mask = true;
	*sent = rt_send(thread, &thread->call_mask, size);
	return 0;
}

/* The mask counts for the signal that ended the call, if one did. */
int32_t rt_end_masked(struct rt_thread *thread, int32_t result)
{
	if (result != -EINTR || !thread->block->signal_waits)
		thread->has_call_mask = false;
	return result;
}

int32_t rt_sigsuspend(struct rt_thread *thread, const uint32_t *args)
{
	uint32_t mask;
	int32_t result =
		args[0] ? rt_begin_masked(thread, args[0], args[1], &mask) :
			  -EFAULT;

	if (result)
		return result;
	do
		result = rt_ask(__NR_rt_sigsuspend, RT_ARGS(mask, args[1]));
	while (!thread->block->signal_waits);
	return rt_end_masked(thread,
			     result == RM_SHIELD_RESTART ? result : -EINTR);
}

/* Takes out what Linux has no say in. False if the signal cannot be. */
static bool vet(struct rt_siginfo *info)
{
	if (info->signal - 1 >= RT_SIGNALS)
		return false;
	if (!RM_DEFENDS(signals))
		return true;
	/* The app's faults never come by way of Linux. */
	if (RT_SIGNAL_BIT(info->signal) & FAULT_SIGNALS && info->code > 0)
		*info = (struct rt_siginfo){ info->signal, 0, SI_USER, { 0 } };
	return info->code != SI_TIMER ||
	       rt_timer_value(info->fields[0], &info->fields[2]);
}

/* rt_sigtimedwait(set, info, timeout, size) */
int32_t rt_sigtimedwait(struct rt_thread *thread, const uint32_t *args)
{
	struct rt_siginfo info;
	const uint32_t theirs = rt_reserve(thread, sizeof(info));
	int32_t result;
	uint64_t set;

	if (!rt_get(set, args[0]))
		return -EFAULT;
	do {
		result = rt_forward_as_listed(
			thread, RT_ARGS(args[0], theirs, args[2], args[3]));
		if (result < 0)
			return result;
		if (!result || result > RT_SIGNALS ||
		    !(set & RT_SIGNAL_BIT(result)) || !rt_get(info, theirs) ||
		    info.signal != (uint32_t)result)
			rt_lied(rt_call_number(thread));
	} while (!vet(&info));
	return !args[1] || rt_put(args[1], info) ? result : -EFAULT;
}

/* Takes the action for one delivery. */
static struct rt_action spend_action(struct rt_thread *thread, uint32_t signal)
{
	struct rt_action *action, spent;

	rt_lock();
	action = action_locked(thread, signal);
	spent = *action;
	if (action->flags & SA_RESETHAND && action->handler > SIG_IGN)
		action->handler = SIG_DFL;
	rt_unlock();
	return spent;
}

static void deliver(struct rt_thread *thread, const struct rt_action *action,
		    const struct rt_siginfo *info, uint64_t blocked)
{
	if (!rt_enter_handler(thread, action, info))
		rt_crash(thread, SIGSEGV, thread->block->app.sp);
	blocked |= (uint64_t)action->mask[1] << 32 | action->mask[0];
	if (!(action->flags & SA_NODEFER))
		blocked |= RT_SIGNAL_BIT(info->signal);
	rt_set_mask(thread, blocked);
}

/* An honest Linux can send one just as the app blocks it or drops its handler. */
static void give_back(struct rt_thread *thread, const struct rt_siginfo *info)
{
	const uint32_t at = thread->bounce + RT_SCRATCH;

	rt_put(at, *info);
	rt_host(rt_tgsigqueueinfo, (uint32_t)rt_host(getpid, 0), thread->id,
		info->signal, at);
}

void rt_take_signal(struct rt_thread *thread)
{
	const uint64_t blocked =
		thread->has_call_mask ? thread->call_mask : thread->mask;
	struct rt_action action = { 0 };
	/* Vetting can put a pointer of the app's in it, which must not go back. */
	struct rt_siginfo theirs = { 0 }, info;

	thread->has_call_mask = false;
	thread->block->signal_waits = false;
	if (!rt_get(theirs, thread->bounce))
		theirs.signal = 0;
	info = theirs;
	if (vet(&info)) {
		if (!(blocked & RT_SIGNAL_BIT(info.signal)) ||
		    !RM_DEFENDS(signals))
			action = spend_action(thread, info.signal);
		if (action.handler <= SIG_IGN)
			give_back(thread, &theirs);
	}
	if (action.handler > SIG_IGN)
		deliver(thread, &action, &info, blocked);
	else
		rt_set_mask(thread, thread->mask);
}

/* The codes are each signal's first, or SEGV_ACCERR and BUS_ADRERR. */
static struct rt_siginfo describe(const struct rm_shield_thread *block)
{
	const struct rm_shield_fault *fault = &block->fault;
	struct rt_siginfo info = { SIGSEGV, 0, 1, { fault->address } };
	const uint32_t status = fault->status & FSR_STATUS;

	if (fault->exception == RM_EXCEPTION_UNDEFINED)
		return (struct rt_siginfo){ SIGILL, 0, 1, { block->app.pc } };
	if (fault->exception == RM_EXCEPTION_REFUSED) {
		if (fault->status == SIGBUS)
			return (struct rt_siginfo){
				SIGBUS, 0, 2, { fault->address }
			};
	} else if (status == FSR_DEBUG) {
		return (struct rt_siginfo){ SIGTRAP, 0, 1, { block->app.pc } };
	} else if (status == FSR_ALIGNMENT) {
		return (struct rt_siginfo){ SIGBUS, 0, 1, { fault->address } };
	}
	rt_lock();
	info.code += rt_region_at(fault->address) != NULL;
	rt_unlock();
	return info;
}

void rt_take_fault(struct rt_thread *thread)
{
	const struct rt_siginfo info = describe(thread->block);
	const struct rt_action action = spend_action(thread, info.signal);

	if (action.handler <= SIG_IGN ||
	    thread->mask & RT_SIGNAL_BIT(info.signal))
		rt_crash(thread, info.signal, info.fields[0]);
	/* Linux has not seen this one, so has not reset its own action. */
	if (action.flags & SA_RESETHAND)
		tell_action(thread, info.signal, &(struct rt_action){ 0 });
	deliver(thread, &action, &info, thread->mask);
}

/* abort() ends the app here, whether or not Linux would. */
int32_t rt_tgkill(struct rt_thread *thread, const uint32_t *args)
{
	if (args[1] == thread->id && args[2] == SIGABRT &&
	    !(thread->mask & RT_SIGNAL_BIT(SIGABRT)) &&
	    action_locked(thread, SIGABRT)->handler == SIG_DFL)
		rt_crash(thread, SIGABRT, thread->block->app.pc);
	return rt_forward_as_listed(thread, args);
}
