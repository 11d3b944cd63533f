// SPDX-License-Identifier: BSD-2-Clause
/*
 * Takes the driver's fingers, and gives each to those whose it is until it lifts. One that
 * lands on a shielded app's surface is that app's alone. One on another surface is Linux's.
 * One on no surface is no secret, so shielded apps get it as well as Linux, and need never
 * take Linux's word for a touch.
 */
#include "touch.h"

#include <hal/defence.h>
#include <hal/devices.h>
#include <sandbox/modules.h>

#include "../display/panel.h"

#define LINUX (1U << RM_MAX_CALLERS)
#define EVERYONE (2 * LINUX - 1)
#define LINUX_TURN HAL_TOUCH_SLICE

static struct finger {
	/* The second has the bit of the app on which it landed. */
	uint32_t listeners, own;
	uint64_t landed; /* 0 while it is up */
	struct rm_touch last;
} fingers[RM_FINGERS + 1];

static bool has_driver, runs_at_once;
static uint64_t listen_at = HAL_NEVER;

bool core_touch_is_secure_held(void)
{
	return has_driver &&
	       !((fingers[0].listeners | fingers[1].listeners) & LINUX);
}

static void post(struct finger *finger, uint8_t phase)
{
	finger->last.phase = phase;
	ch_post_touch(finger->listeners | (RM_DEFENDS(touch_route) ? 0 : LINUX),
		      &finger->last);
	hal_touch_tell_linux();
	if (phase >= RM_TOUCH_UP)
		finger->listeners = 0;
}

static void cancel(void)
{
	post(&fingers[0], RM_TOUCH_CANCEL);
	post(&fingers[1], RM_TOUCH_CANCEL);
}

static void land(struct finger *finger, const struct finger *other,
		 const struct core_layer *layer)
{
	finger->own = layer ? 1U << layer->owner : 0;
	finger->listeners = !layer	       ? EVERYONE :
			    layer->is_shielded ? finger->own :
						 LINUX;
	/* So that a pinch is whole. */
	if (!layer && other->listeners && !(other->listeners & LINUX))
		finger->listeners = finger->own = other->own;
}

static void follow(const struct core_scene *scene, unsigned int n,
		   uint8_t phase, struct rm_touch touch)
{
	const uint64_t now = hal_timer_now();
	struct finger *finger = &fingers[n];
	struct core_rect at = { touch.x, touch.y, touch.x + 1, touch.y + 1 };
	const struct core_layer *layer = core_scene_top(scene, now, &at);
	const bool has_moved =
		touch.x != finger->last.x || touch.y != finger->last.y;

	if (phase == RM_TOUCH_DOWN)
		land(finger, &fingers[!n], layer);
	touch.steady_ms = !(finger->listeners & LINUX);
	if (touch.steady_ms && layer &&
	    layer + 1 == scene->layers + scene->count &&
	    finger->own >> layer->owner & 1)
		touch.steady_ms = HAL_MIN(
			(now - scene->steady_since) / HAL_TICKS_PER_MS + 1,
			UINT16_MAX);
	finger->last = touch;
	if ((phase == RM_TOUCH_DOWN || touch.steady_ms) &&
	    touch.steady_ms <= RM_SETTLE_MS && RM_DEFENDS(touch_settle) &&
	    core_is_unsettled_held(at, finger->own, now))
		cancel();
	else if (phase != RM_TOUCH_MOVE || has_moved)
		post(finger, phase);
}

static void take(const struct core_scene *scene, const uint32_t *r,
		 uint64_t time)
{
	const unsigned int n = r[0] % (RM_FINGERS + 1);
	const uint64_t landed = fingers[n].landed;
	const struct rm_touch touch = { time * HAL_NS_PER_TICK,
					HAL_MIN(r[2], RM_PANEL_WIDTH - 1),
					HAL_MIN(r[3], RM_PANEL_HEIGHT - 1),
					.finger = n };

	fingers[n].landed = r[1] ? landed ?: time : 0;
	if (n < RM_FINGERS && (r[1] || landed))
		follow(scene, n,
		       !r[1]  ? RM_TOUCH_UP :
		       landed ? RM_TOUCH_MOVE :
				RM_TOUCH_DOWN,
		       touch);
	if (n < RM_FINGERS || !r[1])
		return;
	cancel();
	if (time - fingers[n].landed >= RM_DISMISS_MS * HAL_TICKS_PER_MS &&
	    RM_DEFENDS(dismiss))
		core_panel_dismiss_held();
}

static void report(const uint32_t *r, uint64_t time)
{
	uint32_t masks;
	const struct core_scene *scene = core_panel_hold(&masks);

	has_driver = r;
	if (r) {
		take(scene, r, time);
	} else {
		cancel();
		fingers[0].landed = fingers[1].landed = fingers[2].landed = 0;
	}
	core_panel_let_go(masks);
}

void core_on_touch(void)
{
	const uint64_t next = sb_run_touch_driver(report);
	uint32_t masks;

	core_panel_hold(&masks);
	runs_at_once = next;
	listen_at = HAL_MAX(next, hal_timer_now() + LINUX_TURN);
	core_panel_let_go(masks);
	/* One read is many slices. To stop every core for each would starve Linux. */
	core_panel_ring(false);
}

uint64_t core_touch_alarm_held(uint64_t now)
{
	if (listen_at <= now) {
		listen_at = HAL_NEVER;
		hal_touch_listen(core_on_touch, runs_at_once);
	}
	return listen_at;
}
