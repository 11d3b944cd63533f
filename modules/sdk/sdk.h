/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of the modules' SDK share. */
#ifndef RM__SDK_H
#define RM__SDK_H

#include <rushmore/module.h>

#define RM__BLOCK ((struct rm_module_block *)RM_MODULE_BLOCK)
/* The firmware writes the block of any other. */
#define RM__IS_TOUCH_DRIVER (!RM__BLOCK->manifest.magic)

static inline enum rushmore_status rm__ask(enum rm_module_call call, uint32_t a,
					   uint32_t b, uint32_t c, uint32_t d)
{
	register uint32_t r0 __asm__("r0") = a, r1 __asm__("r1") = b;
	register uint32_t r2 __asm__("r2") = c, r3 __asm__("r3") = d;
	register uint32_t r12 __asm__("r12") = call;

	__asm__ volatile("svc 0"
			 : "+r"(r0)
			 : "r"(r1), "r"(r2), "r"(r3), "r"(r12)
			 : "memory");
	return r0;
}

static inline enum rushmore_status rm__copy(const void *own, uint32_t offset,
					    size_t size, uint32_t how)
{
	return size ? rm__ask(RM_MODULE_COPY, (uint32_t)own, offset, size,
			      how) :
		      RUSHMORE_OK;
}

/* scratch.c. Wipes and gives back all that came after `mark`, or with NULL all of it. */
void rm__free_scratch(void *mark);

/* invoke.c */
enum rushmore_status rm__invoke(void);

/* call_out.c. Only an app's call to an entry point can call out. */
extern bool rm__may_call_out;
enum rushmore_status rm__call_out(enum rm_call_out_kind kind,
				  struct rm_call_out *call);
/* Has the app send a payload of at least that size. */
enum rushmore_status rm__need_payload(size_t size);

/* serve.c: the copy of this request's payload, if it has one. */
extern struct rm_buffer rm__payload;

/* crypto.c */
void rm__derive_key(uint8_t key[RM_KEY_SIZE], uint32_t magic, const char *name);
void rm__seal(uint32_t magic, const char *name, void *sealed, const void *plain,
	      size_t size);
enum rushmore_status rm__open(uint32_t magic, const char *name, void *plain,
			      const void *sealed, size_t size);

#endif
