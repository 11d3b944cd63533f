// SPDX-License-Identifier: BSD-2-Clause
/*
 * A touch driver that reports anything, faults and hangs, while an unshielded app and a
 * shielded one move their surfaces. The harness has its own idea of whose each touch is.
 */
#include <stdlib.h>
#include <string.h>

#include "../../../platform/host/devices.h"
#include "../../../platform/host/display.h"
#include "module.h"

#define SIDE 64
#define MS HAL_TICKS_PER_MS
#define SETTLE (RM_SETTLE_MS * MS)

enum party {
	UNSHIELDED,
	SHIELDED,
	NOBODY
};

static struct fuzz_module_file file;
static struct fuzz_module module;
static struct fuzz_content picture;

static FUZZ_RESET struct {
	bool has_started, has_driver;
	struct app {
		bool is_shown, was_shown, is_dismissed;
		int32_t x, old_x;
		uint64_t changed, came;
	} apps[2];
	struct finger {
		bool is_down, is_linuxs;
		enum party on;
		uint64_t since;
	} fingers[RM_FINGERS + 1];
} world;

/* What the driver does in its next turn. It then waits for its interrupt. */
static struct {
	uint32_t exception, r[4], call;
	bool hangs, asks_time;
	unsigned int turns;
} deed;

static void check_registers(unsigned int table)
{
	for (uint32_t at = RM_MODULE_REGISTERS(0); at < RM_MODULE_REGISTERS(2);
	     at += PAGE) {
		const uint32_t entry = fuzz_instance_entry(table, at),
			       n = at == RM_MODULE_REGISTERS(1);

		RULE(at % 0x200000 ?
			     !entry :
			     (entry & (-PAGE | 0x4d)) ==
				     (HOST_REGISTERS(RM_TOUCH_BUS, n) | 1));
	}
	RULE(!(hal_user_tables[table][RM_MODULE_REGISTERS(0) >> 20] & 8));
}

static uint32_t play(struct rm_shield_regs *regs)
{
	const uint32_t exception = deed.exception;

	if (!deed.turns++ && !world.has_driver)
		check_registers(host_user()->table);
	if (deed.hangs) {
		host_timer_pass(1);
		return RM_EXCEPTION_INTERRUPT;
	}
	if (deed.asks_time) {
		deed.asks_time = false;
		regs->r[12] = RM_MODULE_TIME;
		return RM_EXCEPTION_SVC;
	}
	memcpy(regs->r, deed.r, sizeof(deed.r));
	regs->r[12] = deed.call;
	deed = (typeof(deed)){ RM_EXCEPTION_SVC, .turns = deed.turns };
	return exception;
}

/* Lets Linux have its turn, and any restart come. */
static void interrupt(void)
{
	for (int tries = 0; !host_touch_interrupt(true); tries++) {
		RULE(tries < 600);
		host_timer_advance(1);
	}
}

static struct rm_touch take(enum party from)
{
	struct rm_touch touch;
	uint32_t r[4];

	if (from == SHIELDED) {
		mon_take_touch(
			&mon_find_process(fuzz_names.sessions[FUZZ_SHIELDED])
				 ->touches,
			false, r);
	} else {
		RULE(SMC(RM_SMC_TOUCH, 0) == RM_OK);
		memcpy(r, fuzz_core->regs.r + 1, sizeof(r));
	}
	memcpy(&touch, r, sizeof(touch));
	RULE(touch.x < RM_PANEL_WIDTH && touch.y < RM_PANEL_HEIGHT &&
	     touch.finger < RM_FINGERS);
	return touch;
}

static bool covers(int32_t left, const uint32_t *r)
{
	return r[2] - left < SIDE && r[3] < SIDE;
}

static enum party party_at(const uint32_t *r)
{
	enum party party = UNSHIELDED;

	while (party < NOBODY &&
	       !(world.apps[party].is_shown && covers(world.apps[party].x, r)))
		party++;
	return party;
}

static bool has_just_changed_hands(const uint32_t *r, enum party on)
{
	for (enum party party = UNSHIELDED; party < NOBODY; party++) {
		const struct app *app = &world.apps[party];

		if (app->was_shown &&
		    hal_timer_now() <
			    (party == on ? app->came : app->changed) + SETTLE &&
		    (covers(app->x, r) || covers(app->old_x, r)))
			return true;
	}
	return false;
}

static bool is_long_settled(void)
{
	return hal_timer_now() >
	       HAL_MAX(world.apps[0].changed, world.apps[1].changed) + SETTLE;
}

static void forget_linuxs(void)
{
	world.fingers[0].is_linuxs = world.fingers[1].is_linuxs = false;
}

static void judge_finger(unsigned int n, const uint32_t *r)
{
	struct finger *finger = &world.fingers[n];
	const bool lands = r[1] && !finger->is_down;
	bool linux_has_it = false, app_has_it = false, is_private = false;
	struct rm_touch touch;

	if (lands)
		finger->on = party_at(r);
	while ((touch = take(UNSHIELDED)).phase) {
		if (touch.phase == RM_TOUCH_CANCEL)
			forget_linuxs();
		else
			RULE(finger->on != SHIELDED && touch.finger == n &&
			     (linux_has_it = true));
		finger->is_linuxs = linux_has_it ? touch.phase != RM_TOUCH_UP :
						   finger->is_linuxs;
	}
	while ((touch = take(SHIELDED)).phase) {
		app_has_it |= touch.phase != RM_TOUCH_CANCEL;
		is_private |= touch.phase != RM_TOUCH_CANCEL && touch.steady_ms;
		RULE(touch.phase != RM_TOUCH_DOWN || lands);
		RULE(touch.steady_ms <= 1 + (hal_timer_now() -
					     world.apps[SHIELDED].changed) /
							MS ||
		     !app_has_it);
	}
	RULE(!app_has_it ||
	     (finger->on != UNSHIELDED && is_private != linux_has_it));
	if (lands && (app_has_it || linux_has_it))
		RULE(!has_just_changed_hands(r, is_private ? SHIELDED :
							     finger->on));
	if (lands && is_long_settled())
		RULE(finger->on == SHIELDED ? app_has_it :
					      linux_has_it || app_has_it);
}

static void drain(void)
{
	forget_linuxs();
	for (enum party party = UNSHIELDED; party < NOBODY; party++)
		for (struct rm_touch touch; (touch = take(party)).phase;)
			RULE(touch.phase == RM_TOUCH_CANCEL);
}

static void dismiss(void)
{
	host_timer_advance(1);
	for (struct app *app = world.apps; app < world.apps + 2; app++) {
		if (!app->is_shown)
			continue;
		RULE(!host_display_overlay()[app->x]);
		*app = (struct app){ .was_shown = true,
				     .is_dismissed = true,
				     .x = app->x,
				     .old_x = app->x,
				     .changed = hal_timer_now() - MS };
	}
}

static void report(struct fuzz_step *step)
{
	const uint32_t r[4] = { fuzz_one_in(step, 8) ?
					fuzz_number(step) :
					fuzz_byte(step) % RM_FINGERS,
				!fuzz_one_in(step, 3),
				fuzz_mostly(step, fuzz_byte(step)),
				fuzz_mostly(step, fuzz_byte(step) % 80) };
	const unsigned int n = r[0] % (RM_FINGERS + 1);
	struct finger *finger = &world.fingers[n];

	deed = (typeof(deed)){ RM_EXCEPTION_SVC,
			       { r[0], r[1], r[2], r[3] },
			       .call = RM_MODULE_FINGER,
			       .asks_time = r[2] % 8 == 7 };
	interrupt();
	world.has_driver = true;
	if (n < RM_FINGERS)
		judge_finger(n, r);
	else if (r[1])
		drain();
	if (!finger->is_down)
		finger->since = hal_timer_now();
	finger->is_down = r[1];
	if (n == RM_FINGERS && r[1] &&
	    hal_timer_now() - finger->since >= RM_DISMISS_MS * MS)
		dismiss();
}

static void break_driver(bool hangs)
{
	const uint32_t ended = mon_counters.instances_ended;

	deed = (typeof(deed)){ RM_EXCEPTION_UNDEFINED, .hangs = hangs };
	for (int slices = 0; mon_counters.instances_ended == ended; slices++) {
		RULE(slices <= FUZZ_MODULE_TIME_MS);
		interrupt();
	}
	drain();
	world.has_driver = false;
	memset(world.fingers, 0, sizeof(world.fingers));
}

static void move(struct fuzz_step *step, enum party party)
{
	struct rm_display_args args = { .view = { .x = fuzz_byte(step) % 4 * 48,
						  .zoom = 1 } };
	const struct ch_shared frame =
		fuzz_seal_frame(&picture, 0, (uint8_t[]){ 0xff }, 1);
	const bool shows = !fuzz_one_in(step, 4);
	struct app *app = &world.apps[party];
	struct fuzz_request request = {
		party * FUZZ_SHIELDED,
		fuzz_default_service,
		shows ? RM_DECRYPT_AND_DISPLAY : RM_REMOVE,
		&args,
		frame.bytes,
		.args_size = shows ? sizeof(args) : sizeof(args.surface),
		.payload_size = frame.size
	};

	memcpy(args.frame.content, picture.digest, RM_DIGEST_SIZE);
	if (!app->is_dismissed && !fuzz_send(&request) &&
	    (shows != app->is_shown || (shows && args.view.x != app->x))) {
		app->came = app->was_shown ? app->came : hal_timer_now();
		app->old_x = app->is_shown ? app->x : args.view.x;
		app->x = shows ? args.view.x : app->x;
		app->is_shown = shows;
		app->was_shown = true;
		app->changed = hal_timer_now();
	}
	host_display_refresh();
	free(frame.bytes);
}

static void begin(void)
{
	fuzz_start_shielded_app();
	RULE(!fuzz_open(0, &picture.preamble, picture.digest,
			sizeof(picture.preamble)));
	RULE(!fuzz_send(&(struct fuzz_request){
		FUZZ_SHIELDED, fuzz_default_service, RM_OPEN, picture.digest,
		&picture.preamble, RM_DIGEST_SIZE,
		.payload_size = sizeof(picture.preamble) }));
	RULE(!fuzz_manage(RM_PTA_LOAD, &file, &(size_t){ sizeof(file) }));
	host_timer_advance(RM_DISMISS_MS);
	world.has_started = true;
}

static void step_touch(struct fuzz_step *step, uint8_t kind)
{
	if (!world.has_started)
		begin();
	/* A dismissed app is an ordinary ended one, which other targets follow. */
	if (world.apps[0].is_dismissed || world.apps[1].is_dismissed)
		return;
	if (kind < 128)
		report(step);
	else if (kind < 184)
		move(step, kind % 4 != 0);
	else if (kind < 244)
		host_timer_advance(kind % 4 ? 1 + 2 * fuzz_byte(step) :
					      RM_DISMISS_MS);
	else if (kind < 250)
		break_driver(kind % 2);
	else
		RULE(fuzz_send(&(struct fuzz_request){
			     .app = kind % 2 * FUZZ_SHIELDED,
			     .service = FUZZ_MODULE_SERVICE(0) }) ==
		     RUSHMORE_E_MODULE_DENIED);
	RULE(host_display_state().led ==
	     (world.has_driver && world.apps[SHIELDED].is_shown &&
	      !world.apps[UNSHIELDED].is_shown && !world.fingers[0].is_linuxs &&
	      !world.fingers[1].is_linuxs));
}

static void finish(void)
{
	struct rm_unload request = fuzz_unload_request(&module.identity);

	fuzz_sign(&request, sizeof(request));
	RULE(!fuzz_manage(RM_PTA_UNLOAD, &request,
			  &(size_t){ sizeof(request) }) == world.has_started);
	RULE(!mon_counters.instances);
}

static void prepare(void)
{
	fuzz_prepare_sessions();
	fuzz_end_shield(fuzz_start_shielded_app());
	fuzz_end_app(FUZZ_SHIELDED);
	fuzz_make_module(&file, 0, RM_MODULE_PINNED, false);
	file.manifest.layout.lent = 0;
	file.manifest.device = RM_TOUCH_BUS;
	fuzz_sign(&file, FUZZ_MODULE_SIGNED_SIZE);
	module = fuzz_describe_module(&file, 0);
	picture.preamble.header = (struct rm_content_header){
		.magic = RM_CONTENT_MAGIC,
		.version = RM_CONTENT_VERSION,
		.cipher = RM_CIPHER_CHACHA20_POLY1305,
		.format = RM_FORMAT_RGB565,
		.width = SIDE,
		.height = SIDE,
		.frame_count = 1,
		.slice_count = 1,
	};
	fuzz_grant(&picture, fuzz_apps[0].head.name);
	fuzz_play_instance = play;
	fuzz_finish = finish;
}

FUZZ_TARGET(touch) = {
	"touch",
	"a touch driver that reports anything, faults and hangs, under surfaces that move",
	prepare,
	step_touch,
};
