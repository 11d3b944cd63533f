/* SPDX-License-Identifier: BSD-2-Clause */
/* Shielded spaces: what plays them, and the rules that they are held to. */
#ifndef FUZZ_SHIELD_H
#define FUZZ_SHIELD_H

#include <hal/util.h>

#include "../../../monitor/shield/shield.h"
#include "../../../platform/host/user.h"
#include "listed.h"

/* No input gets a page of the shield's from here up. */
#define FUZZ_SHIELD_PAGES 1536
/* Past these, state.c takes the saved state to be zeros. */
#define FUZZ_SAVED_PAGES (HOST_DIRTY_SHIELD_SIZE / PAGE)

#define FSR_TRANSLATION 0x007U
#define FSR_DOMAIN 0x00bU
#define FSR_PERMISSION 0x00fU
#define FSR_WRITE 0x800U

/* The harness's own record of a space, beside each of mon_spaces. */
struct fuzz_space {
	uint32_t id;
	bool has_ended, has_session;
	/* By the walk: its tables, and the secure pages that are not fixed. */
	uint32_t pages;
	bool may_use_gate[RM_SHIELD_THREADS];
	/* The copy that the monitor is hashing, for that number of the list. */
	struct fuzz_hashing {
		uint32_t page, number;
		bool matches;
		size_t blocks;
	} hashing;
	/* A forked copy has its parent's. */
	struct fuzz_origin {
		uint32_t first_space, session, load_bias, gate;
		struct rm_manifest_segment segments[FUZZ_APP_PAGES];
		uint8_t hashes[FUZZ_APP_PAGES][HAL_SHA256_SIZE];
		const struct fuzz_list *list;
		/* When a grant under which it has read ends, or 0. */
		uint64_t ends;
	} origin;
};

/* shield_canvas.c. It becomes that session of fuzz_names. Returns its space. */
#define FUZZ_SHIELDED 2
#define FUZZ_CANVAS 0x100000U
#define FUZZ_CANVAS_SIZE (2 * PAGE)
extern uint8_t *fuzz_canvas[FUZZ_CANVAS_SIZE / PAGE];
uint32_t fuzz_start_shielded_app(void);

/* shield_spaces.c */
extern struct fuzz_space fuzz_spaces[RM_SHIELD_SPACES];
void fuzz_note_start(uint32_t session, uint32_t id);
/* Whenever the monitor lets go. `actor` is the space that it was acting for. */
void fuzz_check_shield(uint32_t actor);
bool fuzz_is_live(uint32_t session);
bool fuzz_is_overdue(const struct fuzz_space *space);

/* shield_tables.c */
void fuzz_walk_shield(unsigned int slot);
/* The small page that user mode would find there, or 0. */
uint32_t fuzz_translate(unsigned int slot, uint32_t address);

/* shield_pages.c. Each is told of a descriptor as a TLB takes it, or drops it. */
void fuzz_add_table(unsigned int slot, uint32_t address, uint32_t l1);
void fuzz_drop_table(unsigned int slot, uint32_t l1);
void fuzz_add_page(unsigned int slot, uint32_t address, uint32_t l1,
		   uint32_t entry);
void fuzz_drop_page(unsigned int slot, uint32_t address, uint32_t l1,
		    uint32_t entry);
/* Before it is started: its key page, and its app's. Takes NULL too. */
void fuzz_note_pages(const struct ch_session *session);
/* An instance maps it. `writer` is FUZZ_IMAGE, or a number for whoever may change it. */
void fuzz_note_module_page(uint32_t physical, unsigned int writer);
#define FUZZ_IMAGE 1
void fuzz_note_wipe(uint32_t number);
void fuzz_note_copy(uint32_t number, const void *from);
/* The monitor has hashed that page, which should be that of fuzz_file_page(). */
void fuzz_note_known(uint32_t number, unsigned int file_page);
/* Its number until it is wiped, and then 0. */
uint32_t fuzz_known_page(unsigned int file_page);
void fuzz_check_known_pages(void);
/* The runtime, the app's own code, and its file list. */
bool fuzz_is_fixed(const struct fuzz_origin *origin, uint32_t address);
bool fuzz_is_zero(const void *bytes, size_t size);

static inline void *fuzz_shield_ram(uint32_t physical)
{
	return hal_shield_window + (physical - RM_SHIELD_RAM_BASE);
}

/* shield_checks.c: just before the call with these arguments, and just after. */
void fuzz_begin_check(unsigned int slot, const uint32_t *r);
void fuzz_end_check(uint32_t result);

/* shield_kernel.c: fuzz_smc(), and then the shield's rules. */
uint32_t fuzz_shield_smc(const uint32_t r[8]);
#define SHIELD_SMC(...) fuzz_shield_smc((uint32_t[8]){ __VA_ARGS__ })
void fuzz_name_thread(uint32_t handle);
void fuzz_end_shield(uint32_t id);
void fuzz_end_shields(void);

/* shield_app.c. What a thread can do: a call of the runtime's, or one of these. */
enum {
	/* Each page from r[0] up to r[1]. */
	FUZZ_READ = 0x100,
	FUZZ_WRITE,
	/* Makes the page at r[0] fuzz_file_page(r[1]). */
	FUZZ_FILL,
	/* Operation r[0], from r[1] past the gate, with cpsr r[2]. So is the runtime's. */
	FUZZ_USE_GATE,
	/* r[0], with status r[1] and address r[2]. */
	FUZZ_EXCEPTION,
	/* r[0] to word r[1] of the block of thread r[2]. */
	FUZZ_SCRIBBLE,
};

struct fuzz_deed {
	uint32_t what, r[3];
	/* It makes a call again until that is done, as the runtime would. */
	bool persists;
};

/* One core's RM_SMC_SHIELD_RUN. */
struct fuzz_turn {
	/*
	 * The target sets these. `next` is false once there is to be an interrupt.
	 * It may make another core's SMCs first.
	 */
	bool (*next)(struct fuzz_deed *deed);
	/* The app's registers as the turn began. */
	struct rm_shield_regs before;
	uint32_t handle;
	struct fuzz_deed deed;
	bool has_entered, has_deed, has_called;
	unsigned int tries;
	/* From a call of the gate until the caller's registers have been judged. */
	struct fuzz_gate_call {
		const struct rm_shield_regs *caller;
		bool is_to_enter;
		uint32_t r0, pc;
	} gate;
	/* What its last exception lets Linux see: an event, and r1 to r7. */
	uint32_t event, shown[8];
};

extern struct fuzz_turn fuzz_turns[RM_CORES];
#define FUZZ_TURN (&fuzz_turns[fuzz_core - fuzz_cores])
void fuzz_check_gate_call(struct fuzz_turn *turn);

/* shield_kernel.c: one turn of those deeds, up to an RM_SHIELD_RETURN. */
void fuzz_run_plan(uint32_t handle, const struct fuzz_deed *deeds);
#define FUZZ_PLAN(handle, ...) \
	fuzz_run_plan(handle, (const struct fuzz_deed[]){ __VA_ARGS__, { 0 } })

#endif
