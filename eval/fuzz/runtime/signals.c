// SPDX-License-Identifier: BSD-2-Clause
/* The app's handlers and masks, and what a signal may do to its registers. */
#include "harness.h"

#define SIGNALS 64
#define BIT(signal) (1ULL << ((signal)-1))
#define SIGABRT 6
#define FAULTS (BIT(4) | BIT(5) | BIT(7) | BIT(8) | BIT(11) | BIT(31))
#define SA_SIGINFO 4
#define SA_RESTORER 0x04000000
#define SA_NODEFER 0x40000000
#define SA_RESETHAND 0x80000000
#define SI_TIMER (-2)
#define FRAME_SIZE 1024
#define MOST_FRAMES 6
/* The rest is the monitor's to set. */
#define USER_PSR 0xfe0ffe20

static const uint8_t favourites[] = { 10, 10, 10, 11, 11, 14, SIGABRT, 64 };

static struct action actions[SIGNALS];

static struct frame {
	/* The handler's sp, or 0 once another frame has overwritten this one. */
	uint32_t at;
	bool has_info;
	struct rm_shield_regs regs;
	struct rt_fp fp;
	uint64_t mask;
} frames[THREADS][MOST_FRAMES];
static unsigned int depths[THREADS];

static struct action *action_of(uint32_t signal)
{
	return &(self->is_vforked ? self->own_actions : actions)[signal - 1];
}

uint32_t any_signal(void)
{
	return ONE_IN(16) ? ANY_OF(0, 4, 5, 7, 9, 65) :
			    FUZZ_PICK(step, favourites);
}

uint64_t any_mask(void)
{
	return ANY_OF(0, BIT(10), BIT(10), BIT(11), BIT(14) | BIT(SIGABRT),
		      UINT32_MAX);
}

void signals_describe(uint32_t to, uint32_t signal)
{
	PUT(to, signal, 0, ANY_OF(0, 0, 1, -6, SI_TIMER), fuzz_byte(step) % 2,
	    0, APP_SECRET);
	kernel_spoil(to, 24);
}

void signals_inherit(struct thread *child)
{
	child->mask = self->mask;
	child->signal_stack = child->is_vforked ? self->signal_stack : 0;
	memcpy(child->own_actions, actions, sizeof(actions));
	depths[child - threads] = 0;
}

/* The app may follow a timer's value, and a fault's address. */
static void check_info(uint32_t at, uint32_t signal, bool is_fault)
{
	const int32_t code = peek(at + 8);
	const uint32_t value = peek(at + 20);

	RULE(peek(at) == signal);
	RULE(is_fault || !(BIT(signal) & FAULTS) || code <= 0);
	RULE(code != SI_TIMER || value == TIMER_VALUE || !value ||
	     value == peek(at + 12));
}

/* signals_return() makes the well-formed ones. This one has no frame. */
void signals_before(const struct call *call)
{
	if (call->form.number == __NR_sigreturn ||
	    call->form.number == __NR_rt_sigreturn)
		self->block.app.sp = APP_SECRET;
}

void signals_after(const struct call *call)
{
	const uint32_t *args = call->args;
	/* A bad pointer for the old value does not undo the change. */
	const bool has_changed = !call->result || call->result == -EFAULT;

	switch (call->form.number) {
	case __NR_rt_sigaction:
		if (has_changed && app_can_read(args[1], 20))
			memory_get(action_of(args[0]), args[1], 20);
		break;
	case __NR_rt_sigprocmask:
		if (has_changed && app_can_read(args[1], 8))
			self->mask = args[0] == 0 ? self->mask | call->mask :
				     args[0] == 1 ? self->mask & ~call->mask :
						    call->mask;
		break;
	case __NR_sigaltstack:
		if (has_changed)
			self->signal_stack = SIGNAL_STACK(self->number);
		break;
	case __NR_rt_sigtimedwait:
	case __NR_rt_sigtimedwait_time64:
		if (call->result < 0 || call->is_odd)
			break;
		RULE(call->result && call->result <= SIGNALS &&
		     call->mask & BIT(call->result));
		check_info(args[1], call->result, false);
		break;
	}
}

static void push(const struct frame *frame)
{
	for (unsigned int i = 0; i < THREADS; i++)
		for (unsigned int j = 0; j < depths[i]; j++)
			if (frames[i][j].at - frame->at + 740 < 2 * 740 + 128)
				frames[i][j].at = 0;
	if (depths[self->number] == MOST_FRAMES)
		end_input();
	frames[self->number][depths[self->number]++] = *frame;
}

static void check_handler(struct frame *frame, uint64_t blocked, bool is_fault)
{
	const struct rm_shield_regs *app = &self->block.app;
	const uint32_t signal = app->r[0];
	struct action *action;

	RULE(signal >= 1 && signal <= SIGNALS);
	action = action_of(signal);
	RULE(action->handler > 1 &&
	     (app->pc | !!(app->cpsr & THUMB)) == action->handler);
	RULE(!(blocked & BIT(signal)));
	frame->has_info = action->flags & SA_SIGINFO;
	RULE(app->lr == (action->flags & SA_RESTORER ?
				 action->restorer :
				 rt_default_restorer(frame->has_info)));
	if (frame->has_info)
		check_info(app->r[1], signal, is_fault);

	frame->at = app->sp;
	push(frame);
	self->mask = blocked | action->mask[0] |
		     (action->flags & SA_NODEFER ? 0 : BIT(signal));
	if (action->flags & SA_RESETHAND)
		action->handler = 0;
}

static void enter(enum rm_shield_upcall why, uint64_t blocked)
{
	struct frame frame = { .regs = self->block.app, .mask = self->mask };
	struct call *call = app_new_call();

	memset(&self->fp, MARKER, sizeof(self->fp));
	self->fp.d[31] = self->fp.fpscr = step_number;
	frame.fp = self->fp;
	ranges_add(&call->outputs, frame.regs.sp - FRAME_SIZE, FRAME_SIZE);
	if (self->signal_stack)
		ranges_add(&call->outputs, self->signal_stack,
			   SIGNAL_STACK_SIZE);
	upcall(why, 0);
	if (why == RM_UPCALL_FAULT ||
	    memcmp(&self->block.app, &frame.regs, sizeof(frame.regs)))
		check_handler(&frame, blocked, why == RM_UPCALL_FAULT);
}

/* A call's own mask counts for the signal that has ended it. */
void signals_take(void)
{
	const struct call *call = &self->call;
	const uint32_t number = call->form.number;
	const bool masks = number != __NR_rt_sigtimedwait &&
			   number != __NR_rt_sigtimedwait_time64 &&
			   number != __NR_signalfd4;

	enter(RM_UPCALL_SIGNAL,
	      call->has_mask && masks && call->result == -EINTR ? call->mask :
								  self->mask);
}

void signals_fault(void)
{
	self->block.fault = (struct rm_shield_fault){
		.exception =
			ANY_OF(RM_EXCEPTION_DATA, RM_EXCEPTION_DATA,
			       RM_EXCEPTION_UNDEFINED, RM_EXCEPTION_REFUSED),
		.status = ANY_OF(7, 7, 1, 2),
		.address = ANY_OF(0, APP_CODE),
	};
	enter(RM_UPCALL_FAULT, self->mask);
}

void signals_return(void)
{
	struct rm_shield_regs *app = &self->block.app;
	struct call *call = &self->call;
	struct frame frame;

	if (!depths[self->number])
		return;
	frame = frames[self->number][depths[self->number] - 1];
	if (!frame.at)
		return;
	depths[self->number]--;
	call->form.number = frame.has_info ? __NR_rt_sigreturn : __NR_sigreturn;
	call->form.result.kind = '-';
	app->sp = frame.at;
	memset(&self->fp, 0, sizeof(self->fp));
	app_call(call);

	RULE(!memcmp(app, &frame.regs, offsetof(struct rm_shield_regs, cpsr)) &&
	     !((app->cpsr ^ frame.regs.cpsr) & USER_PSR));
	RULE(!memcmp(self->fp.d, frame.fp.d, sizeof(frame.fp.d)) &&
	     self->fp.fpscr == frame.fp.fpscr);
	self->mask = frame.mask;
}
