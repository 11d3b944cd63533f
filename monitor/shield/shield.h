/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Shielded spaces and their threads. Linux and the app are both hostile here.
 * Everything needs the lock, so each function does a bounded piece of its work.
 */
#ifndef MON_SHIELD_SHIELD_H
#define MON_SHIELD_SHIELD_H

#include <hal/user.h>
#include <monitor/instance.h>

#include "calls.h"

/* One page of second-level tables maps a chunk. */
#define MON_CHUNK 0x400000U
#define MON_CHUNK_END(address) (((address) | (MON_CHUNK - 1)) + 1)
#define MON_FSR_WRITE (1U << 11)
#define MON_KILLED 9 /* as a wait status */

struct mon_shielded {
	/* In a page that the space maps, and that we hold until its end. */
	struct rm_shield_thread *block;
	/* It is running, or else what Linux's r2 means when it next does. */
	enum mon_turn {
		MON_ABSENT,
		MON_IN_USER_MODE,
		MON_INTERRUPTED,
		MON_AWAITS_RESULT,
		MON_AWAITS_PAGE,
	} turn;
	uint8_t number;
	bool in_runtime, has_gate;
	mon_page_t page;
};

struct mon_space {
	uint32_t id; /* 0 while it is free */
	unsigned int slot;
	bool has_ended, is_wiped;
	/* A forked copy that Linux has not adopted, and so cannot end. */
	bool is_parents;
	/* The session that it, or the app that it was forked from, began with. */
	uint32_t session;
	/* A forked copy has its parent's. 0 for none, and for never. */
	uint32_t file_list;
	uint64_t ends;
	/* A page of a listed file, while it is hashed. */
	struct mon_hashing {
		mon_page_t page;
		const uint32_t *hash;
		uint32_t done, state[8];
	} hashing;
	/* The pages that it maps, but for those that are fixed, and its tables. */
	uint32_t pages;
	unsigned int threads_running;
	/* Its copy, until Linux adopts that, and the thread that is copied. */
	struct mon_space *child;
	struct mon_shielded *forker;
	uint32_t copied_to, wiped_to;
	uint32_t ending[3]; /* as RM_SHIELD_ENDED gives it */
	struct mon_shielded threads[RM_SHIELD_THREADS];
};

/* Those from RM_SHIELD_SPACES up are instances, which Linux has no way to name. */
extern struct mon_space mon_spaces[HAL_USER_TABLES];

static inline struct mon_space *mon_find_space(uint32_t id)
{
	struct mon_space *space = &mon_spaces[id % RM_SHIELD_SPACES];

	return id && space->id == id ? space : NULL;
}

static inline uint32_t mon_handle(const struct mon_space *space,
				  const struct mon_shielded *thread)
{
	return space->id << RM_SHIELD_NUMBER_BITS | thread->number;
}

static inline uint32_t mon_block_address(const struct mon_shielded *thread)
{
	return RM_SHIELD_BLOCKS + (thread->number + 1) * RM_SHIELD_BLOCK_SIZE -
	       sizeof(struct rm_shield_thread);
}

static inline bool mon_is_shared(uint32_t address)
{
	return address >= RM_SHIELD_SHARED_START && address < RM_USER_END;
}

/* Its next turn starts the runtime afresh. */
static inline void mon_upcall(struct mon_shielded *thread,
			      enum rm_shield_upcall why)
{
	struct rm_shield_regs *regs = &thread->block->runtime;

	regs->r[0] = why;
	regs->r[1] = regs->sp = mon_block_address(thread);
	regs->pc = RM_SHIELD_RUNTIME;
	regs->cpsr = 0;
	thread->in_runtime = true;
}

/* pages.c */
bool mon_page_is_shared(mon_page_t page);
/* The page that has this SHA-256, or 0. */
mon_page_t mon_page_find(const uint32_t hash[8]);
/* From now on it is never written, and can be found. */
void mon_page_name(mon_page_t page, const uint32_t hash[8]);

/* listed.c: RM_SHIELD_CHECK. */
uint32_t mon_check_page(struct mon_space *space, uint32_t address,
			uint32_t number, bool is_code);

/* memory.c. Those that can fail have had no page for it, and changed nothing. */
bool mon_is_private(uint32_t address);
/* NULL unless a page below RM_SHIELD_PRIVATE_END is there, with that one right. */
void *mon_bytes_at(struct mon_space *space, uint32_t address, uint32_t right);
/* In place of the page that is there, with its rights or as code. */
void mon_replace_page(struct mon_space *space, uint32_t address,
		      mon_page_t page, bool is_code);
/*
 * The space becomes a holder of the page. Nothing is mapped there yet. With
 * RM_SHIELD_WRITE it writes that very page, which its first holder then sees.
 */
bool mon_map_page(struct mon_space *space, uint32_t address, mon_page_t page,
		  uint32_t rights);
bool mon_map_registers(struct mon_space *space, uint32_t address,
		       uint32_t frame);
/* RM_OK if the access can be tried again, RM_DENIED or RM_FULL. */
uint32_t mon_touch(struct mon_space *space, uint32_t address, bool is_write);
/* One of the four calls of the runtime's. Returns `start` if it had no page. */
uint32_t mon_change(struct mon_space *space, enum rm_shield_call how,
		    uint32_t start, uint32_t end, uint32_t argument);
bool mon_copy_chunk(struct mon_space *to, struct mon_space *from,
		    uint32_t start);
/* Both then have that chunk's tables, and its pages go with the last to wipe it. */
bool mon_lend_chunk(struct mon_space *to, struct mon_space *from,
		    uint32_t start);
/* Frees some of the space from `start` up, and returns where to go on from. */
uint32_t mon_wipe_from(struct mon_space *space, uint32_t start);

/* space.c */
struct mon_space *mon_new_space(uint32_t session);
/* It is absent until the caller gives it a turn. NULL if there is no page. */
struct mon_shielded *mon_new_shielded(struct mon_space *space,
				      unsigned int number,
				      enum rm_shield_upcall why);
/* NULL once the space's session is over, and in a forked copy. */
struct mon_process *mon_space_process(const struct mon_space *space);
void mon_end_space(struct mon_space *space, uint32_t wait_status,
		   enum rushmore_status reason, uint32_t address);
/* For one that has ended. True once nothing is left of it. */
bool mon_wipe_some(struct mon_space *space);
/* Ends and wipes the space's copy. True once there is none. */
bool mon_drop_child(struct mon_space *space);
bool mon_is_small(const struct mon_space *space);
/* When `space` could get no page: ends some space, or wipes some of one. */
void mon_make_room(struct mon_space *space);

/* touches.c. The queue may be NULL. */
void mon_take_touch(struct mon_touches *queue, bool keeps_it, uint32_t r[4]);

/* services.c: the runtime's calls from RM_SHIELD_PROTECT on. */
void mon_serve(struct mon_space *space, struct mon_shielded *thread,
	       uint32_t call);

#endif
