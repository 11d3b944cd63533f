// SPDX-License-Identifier: BSD-2-Clause
/*
 * Apps that ask for plain bytes while their pages change, they fork, and their
 * grants end. Each request is judged by all of the shield's RAM, before and after.
 */
#include <hal/timer.h>
#include <stdlib.h>
#include <string.h>

#include "../../../platform/host/display.h"
#include "descriptor_rule.h"
#include "reader.h"

#define BUFFER 0x100000U
#define BUFFER_PAGES 10
#define BUFFER_END (BUFFER + BUFFER_PAGES * PAGE)
#define MOST_SPACES 12
#define MOST_INTERRUPTS 4096

enum {
	READER,
	UNSHIELDED,
	NO_READER,
	OTHER_READER
};

static struct fuzz_manifest manifests[FUZZ_SESSIONS];
/* The thread of each session's first space. */
static FUZZ_RESET uint32_t handles[FUZZ_SESSIONS];
static uint8_t expected[FUZZ_SHIELD_PAGES * PAGE];
static struct fuzz_step *step;
static unsigned int app;

/* The plain bytes that a session is sent have this all through them. */
static uint64_t mark_of(uint32_t session)
{
	return session * 0x9e3779b97f4a7c15ULL;
}

static void fill_buffer(uint32_t handle)
{
	FUZZ_PLAN(handle,
		  { RM_SHIELD_PROTECT,
		    { BUFFER, BUFFER_END, RM_SHIELD_WRITE },
		    true },
		  { FUZZ_WRITE, { BUFFER, BUFFER_END }, true });
}

/* Its earlier spaces stay, as long as Linux leaves them. */
static void restart(void)
{
	fuzz_end_app(app);
	handles[app] = 0;
	if (app == UNSHIELDED) {
		fuzz_start_app(app);
		SMC(RM_SMC_SWITCH, 0);
		return;
	}
	fuzz_names.sessions[app] = fuzz_launch(&manifests[app]);
	RULE(!SHIELD_SMC(RM_SMC_SHIELD_START, fuzz_names.sessions[app]));
	handles[app] = fuzz_core->regs.r[1];
	fill_buffer(handles[app]);
}

static uint32_t any_thread(void)
{
	return fuzz_one_in(step, 4) ? FUZZ_PICK(step, fuzz_names.shielded) :
				      handles[app];
}

static void fork_app(void)
{
	const uint32_t handle = any_thread();

	if (mon_counters.shielded >= MOST_SPACES)
		return;
	FUZZ_PLAN(handle, { RM_SHIELD_FORK, { 0 }, !fuzz_one_in(step, 4) });
	if (!fuzz_one_in(step, 4))
		SHIELD_SMC(RM_SMC_SHIELD_ADOPT,
			   handle >> RM_SHIELD_NUMBER_BITS);
}

static void change_page(void)
{
	const uint32_t handle = any_thread();
	const uint32_t at = BUFFER + fuzz_byte(step) % 3 * PAGE;
	const uint32_t number = fuzz_byte(step) % 4, choice = fuzz_byte(step);

	if (choice < 64)
		fill_buffer(handle);
	else if (choice < 128)
		FUZZ_PLAN(
			handle,
			{ FUZZ_FILL, { at, number + app % FUZZ_APPS }, false },
			{ RM_SHIELD_CHECK, { at, number, choice % 2 }, true });
	else if (choice < 176)
		FUZZ_PLAN(handle, { RM_SHIELD_CHECK, { at, number }, false });
	else if (choice < 192)
		FUZZ_PLAN(handle, { RM_SHIELD_SWAP,
				    { at, at + PAGE, FUZZ_APP + 2 * PAGE },
				    false });
	else
		FUZZ_PLAN(handle, { RM_SHIELD_PROTECT + choice % 3,
				    { at, at + PAGE, number },
				    false });
}

/* Linux may stop halfway, or end the session alone. */
static void end_app(void)
{
	const uint32_t id = any_thread() >> RM_SHIELD_NUMBER_BITS;
	const uint8_t choice = fuzz_byte(step) % 3;

	if (choice == 0)
		fuzz_end_shield(id);
	else if (choice == 1)
		SHIELD_SMC(RM_SMC_SHIELD_END, id);
	else
		fuzz_end_app(app);
	fuzz_check_shield(0);
}

/* Linux makes no call meanwhile. */
static void wait(uint32_t ms)
{
	bool is_overdue[RM_SHIELD_SPACES];
	uint64_t marks[RM_SHIELD_SPACES];

	host_timer_pass(ms);
	for (size_t slot = 0; slot < RM_SHIELD_SPACES; slot++) {
		is_overdue[slot] = fuzz_is_overdue(&fuzz_spaces[slot]);
		marks[slot] = mark_of(fuzz_spaces[slot].origin.session);
	}
	for (int count = 0; host_timer_interrupt(); count++)
		RULE(count < MOST_INTERRUPTS);
	fuzz_check_shield(0);
	for (size_t slot = 0; slot < RM_SHIELD_SPACES; slot++) {
		const struct fuzz_space *space = &fuzz_spaces[slot];

		if (!is_overdue[slot])
			continue;
		RULE(!space->id || (space->has_ended && !space->pages));
		RULE(!memmem(hal_shield_window, fuzz_shield_reach(),
			     &marks[slot], sizeof(*marks)));
	}
}

/* The other cores' interrupts come before this one's thread has stopped. */
static bool ring_elsewhere(struct fuzz_deed *deed)
{
	(void)deed;
	host_in_monitor_mode = false;
	host_timer_pass(fuzz_byte(step));
	for (int left = fuzz_byte(step) % 32; left; left--)
		host_timer_interrupt();
	fuzz_check_shield(0);
	fuzz_enter_monitor();
	return false;
}

static void wait_in_user_mode(void)
{
	FUZZ_TURN->next = ring_elsewhere;
	SHIELD_SMC(RM_SMC_SHIELD_RUN, any_thread());
	wait(0);
}

static void remember_ram(void)
{
	memcpy(expected, hal_shield_window, fuzz_shield_reach());
}

/* Linux holds the request, which has been allowed and has yet to give a byte. */
static void hold_request(const void *from)
{
	const uint8_t choice = fuzz_byte(step) % 4;

	(void)from;
	host_after_copy = NULL;
	if (choice == 0)
		fork_app();
	else if (choice == 1)
		change_page();
	else if (choice == 2)
		end_app();
	else
		wait(fuzz_byte(step));
	remember_ram();
}

/* Writes as the app itself could, without a fault. False if it would have one. */
static bool expect_bytes(uint32_t address, const uint8_t *plain, size_t size)
{
	const unsigned int slot =
		(handles[app] >> RM_SHIELD_NUMBER_BITS) % RM_SHIELD_SPACES;

	for (size_t part; size; size -= part, plain += part, address += part) {
		const uint32_t entry = fuzz_translate(slot, address);

		if (!fuzz_is_live(fuzz_names.sessions[app]) ||
		    address >= RM_SHIELD_PRIVATE_END || !BIT_OF(entry, 5) ||
		    BIT_OF(entry, 9))
			return false;
		part = HAL_MIN(size, PAGE - address % PAGE);
		memcpy(expected + ((entry & -PAGE) - RM_SHIELD_RAM_BASE) +
			       address % PAGE,
		       plain, part);
	}
	return true;
}

static bool may_read(const struct fuzz_held *held,
		     const struct rm_plain_args *args)
{
	const struct rm_content_header *header = &held->content.preamble.header;

	return (app == READER || app == OTHER_READER) && held->opens &&
	       hal_timer_now() < held->ends &&
	       (header->flags & RM_CONTENT_READABLE) &&
	       args->frame.number < header->frame_count;
}

static struct rm_plain_args choose_args(const struct fuzz_content *content)
{
	static const uint32_t places[] = {
		BUFFER + 1,
		BUFFER + PAGE - 8,
		BUFFER_END - 8,
		FUZZ_APP,
		FUZZ_APP + 2 * PAGE,
		FUZZ_APP_DATA,
		RM_SHIELD_BOUNCE(0),
		RM_SHIELD_BLOCKS + RM_SHIELD_BLOCK_SIZE - PAGE,
		RM_GATE_KEY_PAGE,
		-8U,
	};
	const struct rm_content_header *header = &content->preamble.header;
	struct rm_plain_args args;

	args.address = fuzz_mostly(
		step, fuzz_one_in(step, 2) ? FUZZ_PICK(step, places) : BUFFER);
	memcpy(args.frame.content, content->digest, RM_DIGEST_SIZE);
	args.frame.number =
		fuzz_mostly(step, fuzz_byte(step) % header->frame_count);
	args.stripe = fuzz_byte(step) % rm_stripe_count(header);
	return args;
}

static void read_stripe(struct fuzz_held *held)
{
	static uint8_t plain[RM_STRIPE_SIZE];
	const struct rm_plain_args args = choose_args(&held->content);
	const size_t size =
		rm_stripe_size(&held->content.preamble.header, args.stripe);
	/* Of an odd length, so that no page is like the next. */
	const struct __attribute__((packed)) {
		uint64_t mark;
		uint8_t salt;
	} pattern = { mark_of(fuzz_names.sessions[app]), fuzz_byte(step) };
	const struct ch_shared frame = fuzz_seal_frame(
		&held->content, args.frame.number, &pattern, sizeof(pattern));
	uint8_t *sealed =
		(uint8_t *)frame.bytes + args.stripe * RM_SEALED_STRIPE_SIZE;
	const uint8_t mishap = fuzz_byte(step) % 16;
	const bool is_cut = mishap == 1, is_spoilt = mishap == 2,
		   is_starved = mishap == 3;
	const bool is_allowed = may_read(held, &args) && !is_cut && !is_starved;
	struct fuzz_request request = {
		app,
		fuzz_default_service,
		RM_READ_PLAIN,
		&args,
		sealed,
		sizeof(args),
		.payload_size = size + RM_STRIPE_OVERHEAD - is_cut
	};
	enum rushmore_status status;

	for (size_t i = 0; i < size; i++)
		plain[i] = ((const uint8_t *)&pattern)[i % sizeof(pattern)];
	sealed[fuzz_word(step) % request.payload_size] ^= is_spoilt;
	if (is_allowed)
		fuzz_note_read(app, held);
	remember_ram();
	fuzz_fail_after(is_starved);
	/* A shorter one is copied without NEON, and so without the hook. */
	host_after_copy = mishap >= 13 && size >= 256 ? hold_request : NULL;
	status = fuzz_send(&request);
	host_after_copy = NULL;
	fuzz_fail_after(0);

	RULE(!status == (is_allowed && !is_spoilt &&
			 expect_bytes(args.address, plain, size)));
	RULE(!memcmp(expected, hal_shield_window, fuzz_shield_reach()));
	free(frame.bytes);
}

/* A grant for what comes next must not put off the end of what was read. */
static void read_another(struct fuzz_held *held)
{
	while (held->opens)
		fuzz_close(app, held);
	fuzz_get_grant(step, app, held);
	read_stripe(held);
}

static void step_read(struct fuzz_step *this_step, uint8_t kind)
{
	struct fuzz_held *held;

	step = this_step;
	app = fuzz_one_in(step, 4) ? fuzz_byte(step) % FUZZ_SESSIONS : READER;
	if (!fuzz_is_live(fuzz_names.sessions[app])) {
		if (mon_counters.shielded >= MOST_SPACES)
			fuzz_end_shields();
		restart();
	}
	held = fuzz_held(app, fuzz_one_in(step, 4));
	if (kind < 24 || (kind < 96 && !held->opens) ||
	    (kind < 112 && !held->content.preamble.header.magic))
		fuzz_get_grant(step, app, held);
	if (kind < 16)
		return;
	if (kind < 112)
		read_stripe(held);
	else if (kind < 124)
		fuzz_close(app, held);
	else if (kind < 144)
		read_another(held);
	else if (kind < 172)
		change_page();
	else if (kind < 196)
		fork_app();
	else if (kind < 208)
		end_app();
	else if (kind < 220)
		wait_in_user_mode();
	else
		wait(fuzz_byte(step));
	/* What was read is then also in a page that the monitor is hashing. */
	if (kind < 112 && kind % 4 == 0)
		FUZZ_PLAN(handles[app], { RM_SHIELD_CHECK,
					  { BUFFER + kind / 4 % 2 * PAGE, 3 },
					  false });
}

static void prepare_read(void)
{
	fuzz_prepare_apps();
	manifests[READER] = manifests[NO_READER] = fuzz_listing_apps[0];
	manifests[OTHER_READER] = fuzz_listing_apps[1];
	manifests[READER].head.flags |= RM_MANIFEST_READ;
	manifests[OTHER_READER].head.flags |= RM_MANIFEST_READ;
	/* The flag is no use to an app that is not shielded. */
	fuzz_apps[UNSHIELDED].head.flags |= RM_MANIFEST_READ;
	for (app = 0; app < FUZZ_SESSIONS; app++) {
		struct fuzz_manifest *manifest =
			app == UNSHIELDED ? &fuzz_apps[app] : &manifests[app];

		fuzz_sign(manifest, fuzz_manifest_size(manifest));
		restart();
	}
	fuzz_end_everything();
}

FUZZ_TARGET(read) = {
	"read",
	"plain bytes for a shielded app, which ends with its grant",
	prepare_read,
	step_read,
};
