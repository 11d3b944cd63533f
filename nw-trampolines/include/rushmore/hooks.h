/* SPDX-License-Identifier: GPL-2.0 */
/* Where Linux calls into our code. In the stock kernel each call is nothing. */
#ifndef RUSHMORE_HOOKS_H
#define RUSHMORE_HOOKS_H

#include <linux/types.h>

struct folio;
struct ksignal;
struct linux_binprm;
struct mm_struct;
struct pt_regs;
struct task_struct;

#ifdef CONFIG_RUSHMORE_GUARD

void rushmore_hand_over(void);

void rushmore_init_context(struct mm_struct *mm);
void rushmore_destroy_context(struct mm_struct *mm);
void rushmore_write_protect(struct mm_struct *mm);

void rushmore_pages_writable(unsigned long pfn, unsigned int count);
void rushmore_folio_changed(struct folio *folio);
void rushmore_code_changed(struct mm_struct *mm, unsigned long start,
			   unsigned long end);
int rushmore_cacheflush(unsigned long start, unsigned long end);

void rushmore_exec(struct linux_binprm *bprm, unsigned long load_bias);
void rushmore_exit_mm(struct mm_struct *mm);
int rushmore_copy_thread(struct task_struct *child, unsigned long flags);
void rushmore_signal(int signal, unsigned long r0, unsigned long pc,
		     struct pt_regs *regs);
bool rushmore_is_shielded(void);
int rushmore_shield_signal(struct ksignal *signal, struct pt_regs *regs);

#else

#define rushmore_hand_over() ((void)0)
#define rushmore_write_protect(mm) flush_tlb_mm(mm)
#define rushmore_pages_writable(pfn, count) ((void)0)
#define rushmore_folio_changed(folio) ((void)0)
#define rushmore_code_changed(mm, start, end) ((void)0)
#define rushmore_exec(bprm, load_bias) ((void)0)
#define rushmore_exit_mm(mm) ((void)0)
#define rushmore_copy_thread(child, flags) 0
#define rushmore_signal(signal, r0, pc, regs) ((void)(r0), (void)(pc))
#define rushmore_is_shielded() false
#define rushmore_shield_signal(signal, regs) 0

#endif
#endif
