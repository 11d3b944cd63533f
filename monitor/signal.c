// SPDX-License-Identifier: BSD-2-Clause
/*
 * The monitor sees each system call before Linux does, so it learns an app's
 * signal handlers from the app, and keeps for itself what a handler interrupted.
 */
#include <hal/defence.h>
#include <integrity/mmu.h>

#include "group.h"

#define SIG_IGN 1U
#define SA_RESTORER 0x04000000U
#define SS_DISABLE 2U
#define SIGINFO_SIZE 128U
/* Linux's frame, VFP registers included, is under a quarter of this. */
#define LARGEST_FRAME 4096U

/* Both system calls take a structure that begins with three words. */
static bool read_three(uint32_t address, uint32_t words[3], uint32_t *absent)
{
	for (unsigned int i = 0; i < 3; i++) {
		*absent = address + i * sizeof(*words);
		if (!im_read_user(*absent, &words[i]))
			return false;
	}
	return true;
}

static bool is_readable(uint32_t address)
{
	return address && address <= RM_USER_END - 3 * sizeof(uint32_t) &&
	       !(address % sizeof(uint32_t));
}

/* rt_sigaction(signal, { handler, flags, restorer }, ...) */
bool mon_note_sigaction(struct mon_thread *thread, uint32_t *absent)
{
	const uint32_t *r = thread->context.regs.r;
	struct mon_handler *handlers;
	uint32_t action[3];

	if (r[0] - 1 >= MON_SIGNALS || !is_readable(r[1]))
		return true;
	if (!read_three(r[1], action, absent))
		return false;

	handlers = thread->group->handlers[r[0] - 1];
	if (action[0] > SIG_IGN && (action[1] & SA_RESTORER)) {
		if (action[0] != handlers[0].entry)
			handlers[1] = handlers[0];
		handlers[0] = (struct mon_handler){ action[0], action[2] };
	}
	return true;
}

/* sigaltstack({ base, flags, size }, ...) */
bool mon_note_sigaltstack(struct mon_thread *thread, uint32_t *absent)
{
	uint32_t address = thread->context.regs.r[0];
	uint32_t stack[3];

	if (!is_readable(address))
		return true;
	if (!read_three(address, stack, absent))
		return false;
	thread->signal_stack = stack[0];
	thread->signal_stack_size = stack[1] & SS_DISABLE ? 0 : stack[2];
	return true;
}

static struct mon_signal_frame *find_frame(const struct mon_thread *thread,
					   uint32_t address)
{
	struct mon_signal_frame *frames = thread->group->frames;

	for (unsigned int i = 0; i < MON_SIGNAL_FRAMES; i++)
		if (frames[i].owner == thread && frames[i].address == address)
			return &frames[i];
	return NULL;
}

/* siglongjmp() leaves frames behind: they are overwritten, or grow oldest. */
static struct mon_signal_frame *take_frame(const struct mon_thread *thread,
					   uint32_t address)
{
	struct mon_group *group = thread->group;
	struct mon_signal_frame *frame = find_frame(thread, address);
	uint32_t now = group->frames_made;

	if (frame)
		return frame;
	frame = group->frames;
	for (unsigned int i = 0; i < MON_SIGNAL_FRAMES && frame->owner; i++)
		if (!group->frames[i].owner ||
		    now - group->frames[i].serial > now - frame->serial)
			frame = &group->frames[i];
	return frame;
}

/* With no such frame the context stays, and the next resume cannot match it. */
void mon_note_sigreturn(struct mon_thread *thread)
{
	struct mon_signal_frame *frame =
		find_frame(thread, thread->context.regs.sp);

	if (frame) {
		frame->context.tls = thread->context.tls;
		thread->context = frame->context;
		frame->owner = NULL;
	}
}

void mon_forget_signal_frames(struct mon_thread *thread)
{
	struct mon_signal_frame *frames = thread->group->frames;

	for (unsigned int i = 0; i < MON_SIGNAL_FRAMES; i++)
		if (frames[i].owner == thread)
			frames[i].owner = NULL;
}

static const struct mon_handler *find_handler(const struct mon_group *group,
					      uint32_t signal, uint32_t entry)
{
	if (signal - 1 >= MON_SIGNALS || !entry)
		return NULL;
	for (unsigned int age = 0; age < 2; age++)
		if (group->handlers[signal - 1][age].entry == entry)
			return &group->handlers[signal - 1][age];
	return NULL;
}

static bool is_on_own_stack(const struct mon_thread *thread, uint32_t address)
{
	return !(address % 8) &&
	       (thread->context.regs.sp - address - 1 < LARGEST_FRAME ||
		address - thread->signal_stack < thread->signal_stack_size);
}

static void enter_handler(struct mon_regs *regs, uint32_t signal,
			  const struct mon_handler *handler, uint32_t frame)
{
	regs->r[0] = signal;
	regs->r[1] = frame;
	regs->r[2] = frame + SIGINFO_SIZE;
	regs->sp = frame;
	regs->lr = handler->restorer;
	regs->pc = handler->entry & (handler->entry & 1 ? ~1U : ~3U);
	regs->cpsr = PSR_ATTESTED | (handler->entry & 1 ? PSR_THUMB : 0);
}

uint32_t mon_signal(struct mon_core *core)
{
	const uint32_t *r = core->regs.r;
	const struct mon_handler *handler;
	struct mon_thread *thread = mon_find_suspended(r[1]);

	if (!thread)
		return RM_ENDED;
	handler = find_handler(thread->group, r[4], r[5]);
	if (!handler && !RM_DEFENDS(context))
		return RM_OK;
	if (!handler || !is_on_own_stack(thread, r[6]) ||
	    !mon_settle(thread, r[2], r[3]))
		return mon_violation(thread->group, RUSHMORE_E_CONTEXT_CHANGED,
				     r[5]);

	thread->group->frames_made++;
	*take_frame(thread, r[6]) = (struct mon_signal_frame){
		thread, r[6], thread->group->frames_made, thread->context
	};
	enter_handler(&thread->context.regs, r[4], handler, r[6]);
	return RM_OK;
}
