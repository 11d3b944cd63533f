// SPDX-License-Identifier: BSD-2-Clause
/* The rules of a shielded space's life: where it comes from, and what may end it. */
#include <hal/timer.h>
#include <string.h>

#include "shield.h"

#define SMALL_PAGES (0x800000 / PAGE)
#define RESERVED_PAGES (0x1000000 / PAGE) /* for small apps */
#define FOR_EACH(s)                              \
	for (struct fuzz_space *s = fuzz_spaces; \
	     (s) < fuzz_spaces + RM_SHIELD_SPACES; (s)++)

FUZZ_RESET struct fuzz_space fuzz_spaces[RM_SHIELD_SPACES];

bool fuzz_is_live(uint32_t session)
{
	const struct mon_process *process = mon_find_process(session);

	return process && process->state == MON_LIVE;
}

bool fuzz_is_overdue(const struct fuzz_space *space)
{
	return space->origin.ends && space->origin.ends <= hal_timer_now();
}

/* A start that gets no page ends only the space that it was making. */
void fuzz_note_start(uint32_t id, uint32_t space_id)
{
	const struct ch_session *session = ch_session_find(id);
	const struct rm_manifest *manifest = session->app->manifest;
	struct fuzz_space *space = &fuzz_spaces[space_id % RM_SHIELD_SPACES];
	const uint32_t load_bias = session->process->entry - manifest->entry;
	uint32_t list;

	RULE(!space->id && session->app->pages == FUZZ_APP_PAGES);
	*space = (struct fuzz_space){
		.id = space_id,
		.has_ended = !fuzz_is_live(id),
		.has_session = fuzz_is_live(id),
		.may_use_gate[0] = true,
		.origin = { .first_space = space_id,
			    .session = id,
			    .load_bias = load_bias,
			    .gate = manifest->gate ?
					    manifest->gate + load_bias :
					    RM_SHIELD_GATE },
	};
	memcpy(space->origin.segments, manifest->segments,
	       sizeof(space->origin.segments));
	memcpy(space->origin.hashes, manifest + 1,
	       sizeof(space->origin.hashes));
	list = fuzz_list_frame(space->origin.hashes[FUZZ_APP_PAGES - 1]);
	if (list)
		space->origin.list = hal_linux_ram(list);
}

static uint32_t family_pages(const struct fuzz_space *member)
{
	uint32_t pages = 0;

	FOR_EACH(other)
	if (other->origin.session == member->origin.session)
		pages += other->pages;
	return pages;
}

/*
 * An app over its share ends itself. Any other ends the largest, and so never
 * one within its share while some app is over. What has ended goes first.
 */
static void check_victim(const struct fuzz_space *victim,
			 const struct fuzz_space *needy)
{
	const bool is_small = family_pages(needy) <= SMALL_PAGES;

	RULE(mon_counters.shield_pages >=
	     MON_PAGES - (is_small ? 1 : RESERVED_PAGES));
	RULE(is_small || victim == needy);
	FOR_EACH(other)
	{
		RULE(!other->has_ended || !other->pages);
		if (is_small && other->pages)
			RULE(family_pages(other) <= family_pages(victim));
	}
}

static void walk(unsigned int slot, const struct fuzz_space *actor)
{
	const struct mon_space *real = &mon_spaces[slot];
	struct fuzz_space *space = &fuzz_spaces[slot];
	uint32_t key;

	if (real->id && !space->id) {
		RULE(actor && real->is_parents);
		*space = (struct fuzz_space){ .id = real->id,
					      .origin = actor->origin };
	}
	fuzz_walk_shield(slot);
	RULE(space->pages == real->pages);
	key = fuzz_translate(slot, RM_GATE_KEY_PAGE) & -PAGE;
	if (key && (real->has_ended || !fuzz_is_live(space->origin.session)))
		RULE(fuzz_is_zero(fuzz_shield_ram(key), PAGE));
	/* No call about another space ends its session. */
	if (space->has_session && !fuzz_is_live(space->origin.session)) {
		RULE(!actor || real->has_ended || !real->id);
		space->has_session = false;
	}
	if (!real->id)
		*space = (struct fuzz_space){ 0 };
	RULE(space->id == real->id);
}

void fuzz_check_shield(uint32_t actor_id)
{
	const struct fuzz_space *actor =
		&fuzz_spaces[actor_id % RM_SHIELD_SPACES];
	uint32_t count = 0;

	if (!actor_id || actor->id != actor_id)
		actor = NULL;
	for (unsigned int slot = 0; slot < RM_SHIELD_SPACES; slot++)
		if (mon_spaces[slot].id || fuzz_spaces[slot].id)
			walk(slot, actor);
	FOR_EACH(space)
	{
		const struct mon_space *real = &mon_spaces[space - fuzz_spaces];

		count += space->id != 0;
		if (space->has_ended || !real->has_ended)
			continue;
		RULE(actor || real->ending[1] == RUSHMORE_E_READ_ENDED);
		if (real->ending[1] == RUSHMORE_E_READ_ENDED)
			RULE(fuzz_is_overdue(space));
		else if (real->ending[1] == RUSHMORE_E_SHIELD_FULL)
			check_victim(space, actor);
		else
			RULE(space == actor || real->is_parents);
		space->has_ended = true;
	}
	RULE(mon_counters.shielded == count);
	fuzz_check_known_pages();
}
