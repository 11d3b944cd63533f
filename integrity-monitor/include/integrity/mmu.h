/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The integrity monitor: what the normal world can map and execute. Call these
 * in monitor mode with the lock held. They check every argument that is a
 * number, and return a result from abi/mmu.h.
 */
#ifndef INTEGRITY_MMU_H
#define INTEGRITY_MMU_H

#include <abi/mmu.h>
#include <integrity/code.h>
#include <stdbool.h>
#include <stdint.h>

struct im_kernel {
	uint32_t text_start, text_end;
	uint32_t guarded_vectors;
	uint32_t cores;
};

/* Records that a core is being started, and so must join the handover. */
void im_core_starting(uint32_t core);
/* Drops the lock while it waits for the other cores. */
uint32_t im_hand_over(const struct im_kernel *kernel, uint32_t *bad_address);
/* The guarded vectors' address, or 0 before the handover. */
extern uint32_t im_guarded_vectors;

uint32_t im_switch(uint32_t space);
uint32_t im_current_space(void);
/*
 * Loads a user-only space in place of the current one, which stays current. The
 * caller sees to it that only user mode runs until im_reload_current().
 */
uint32_t im_load_user_only(uint32_t space);
void im_reload_current(void);
uint32_t im_map(uint32_t space, uint32_t address, uint32_t descriptor,
		uint32_t access);
uint32_t im_unmap(uint32_t space, uint32_t first, uint32_t last);
uint32_t im_write_protect(uint32_t space);
uint32_t im_write_register(uint32_t physical, uint32_t value);
uint32_t im_maintain_cache(uint32_t action, uint32_t physical, uint32_t size);

/* Whether it is RAM that Linux may write, and so no device or kernel text. */
bool im_is_writable_memory(uint32_t physical);

/* Fails if that word of the current space is not mapped just now. */
bool im_read_user(uint32_t address, uint32_t *word);

/*
 * Empties the current space and locks it: from now on each address in `image`
 * maps its copy or nothing, nothing else is executable, and key page `key` is
 * at `key_address` in the key domain. im_map() answers RM_WRONG_PAGE or
 * RM_FOREIGN_CODE to a request that would break this.
 */
uint32_t im_lock(const struct im_image *image, uint32_t key,
		 uint32_t key_address);
/* Empties a locked space, which then maps nothing until it is unlocked. */
void im_freeze(uint32_t space);
void im_unlock(uint32_t space);

/* On this core only. */
void im_open_key_domain(void);
void im_close_key_domain(void);

#endif
