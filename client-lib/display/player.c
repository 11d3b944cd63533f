// SPDX-License-Identifier: BSD-2-Clause
/*
 * One thread plays all of a connection's animations. It shows the frames that
 * are due under a single flip, reads ahead, and sleeps until the next is due.
 * It also calls the secure world when a grant ends, since the whole overlay is
 * hidden from then until somebody does.
 */
#include <time.h>

#include "player.h"
#include "thread.h"

#define NS_PER_S 1000000000LL
#define NS_PER_MS 1000000LL
#define MIN_FPS 0.001
#define MAX_FPS 1000
#define SHORTEST_NS (NS_PER_S / MAX_FPS)
#define UNTIMED_NS (NS_PER_S / 30)
#define NEVER INT64_MAX

static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* A frame whose label is bad is refused when its turn comes. */
static int64_t duration_ns(const struct rushmore_surface *surface,
			   uint32_t frame)
{
	struct rm_stripe_label label;
	int64_t duration;

	if (surface->period_ns)
		return surface->period_ns;
	if (rushmore__read_frame(surface->content, frame, &label,
				 sizeof(label)) ||
	    !label.duration_us)
		return UNTIMED_NS;
	duration = label.duration_us * 1000LL;
	return duration < SHORTEST_NS ? SHORTEST_NS : duration;
}

/* Moves to the next frame, unless this is the last that will be played. */
static bool step(const struct rushmore_surface *surface, uint32_t *frame)
{
	uint32_t count = surface->content->header.frame_count;

	if (*frame + 1 == count && (!surface->loop || count == 1))
		return false;
	*frame = (*frame + 1) % count;
	return true;
}

/*
 * Animations of one rate keep to one beat, so that they share flips. The frame
 * that is up gains or loses at most 17 ms to get there.
 */
void rushmore__reschedule_locked(struct rushmore_surface *surface)
{
	int64_t duration = duration_ns(surface, surface->playback.frame);
	int64_t beat =
		duration < UNTIMED_NS + SHORTEST_NS ? duration : UNTIMED_NS;

	surface->due_ns = (now_ns() + duration + beat / 2) / beat * beat;
}

static bool is_due(const struct rushmore_surface *surface, int64_t now)
{
	return surface->playback.playing && surface->due_ns <= now;
}

static void advance(struct rushmore_surface *surface, int64_t now,
		    uint32_t flags)
{
	struct rushmore_playback *playback = &surface->playback;
	uint32_t frame = playback->frame;

	if (!step(surface, &frame)) {
		playback->playing = false;
		return;
	}
	surface->due_ns += duration_ns(surface, frame);
	while (surface->due_ns <= now && step(surface, &frame)) {
		surface->due_ns += duration_ns(surface, frame);
		playback->dropped++;
	}
	playback->error = rushmore__show_frame_locked(surface, frame, flags);
	playback->playing = !playback->error;
	playback->shown += !playback->error;
}

static bool show_due_frames(struct rushmore *rm)
{
	int64_t now = now_ns();
	struct rushmore_surface *last = NULL;

	for (struct rushmore_surface *s = rm->surfaces; s; s = s->next) {
		if (!is_due(s, now))
			continue;
		if (last)
			advance(last, now, RM_FLIP_LATER);
		last = s;
	}
	if (!last)
		return false;
	advance(last, now, 0);
	/* If it showed nothing, the others are still waiting for their flip. */
	if (!last->playback.playing)
		rushmore__command(rm, RM_FLIP, NULL, 0, NULL);
	return true;
}

/* A frame that cannot be read stops the animation when its turn comes. */
static bool read_one_ahead(struct rushmore_surface *surface)
{
	uint32_t frame = surface->playback.frame;
	struct rushmore__slot *slot;

	for (size_t i = 0; i < RUSHMORE__RING_SLOTS && step(surface, &frame);
	     i++) {
		bool missing = !rushmore__ring_find(&surface->ring, frame);

		if (rushmore__ring_load(&surface->ring, surface->content, frame,
					&slot))
			return false;
		if (missing)
			return true;
	}
	return false;
}

static bool read_ahead(struct rushmore *rm)
{
	bool read = false;

	for (struct rushmore_surface *s = rm->surfaces; s; s = s->next)
		if (s->playback.playing)
			read |= read_one_ahead(s);
	return read;
}

static int64_t check_grant(struct rushmore_content *content)
{
	if (!content->url && !content->expires)
		return NEVER;
	if (content->check_ns <= now_ns()) {
		int64_t left = (int64_t)rushmore__ms_left(content) * NS_PER_MS;

		content->check_ns = left ? now_ns() + left : NEVER;
		if (!left)
			rushmore__end_content_locked(content);
	}
	return content->check_ns;
}

static void sleep_until_due(struct rushmore *rm)
{
	int64_t due = NEVER;
	struct timespec until;

	for (struct rushmore_content *c = rm->contents; c; c = c->next) {
		int64_t check = check_grant(c);

		due = check < due ? check : due;
	}
	for (struct rushmore_surface *s = rm->surfaces; s; s = s->next)
		if (s->playback.playing && s->due_ns < due)
			due = s->due_ns;
	if (due == NEVER) {
		pthread_cond_wait(&rm->changed, &rm->lock);
		return;
	}
	until = (struct timespec){ (time_t)(due / NS_PER_S),
				   (long)(due % NS_PER_S) };
	pthread_cond_timedwait(&rm->changed, &rm->lock, &until);
}

static void *play(void *argument)
{
	struct rushmore *rm = argument;

	pthread_mutex_lock(&rm->lock);
	while (!rm->stopping) {
		if (rm->waiting)
			pthread_cond_wait(&rm->changed, &rm->lock);
		else if (!show_due_frames(rm) && !read_ahead(rm))
			sleep_until_due(rm);
	}
	pthread_mutex_unlock(&rm->lock);
	return NULL;
}

enum rushmore_status rushmore__start_player_locked(struct rushmore *rm)
{
	if (!rm->has_player)
		rm->has_player = rushmore__start_thread(&rm->player, play, rm);
	return rm->has_player ? RUSHMORE_OK : RUSHMORE_E_NO_MEMORY;
}

void rushmore__stop_player(struct rushmore *rm)
{
	rushmore__enter(rm);
	rm->stopping = true;
	rushmore__leave(rm);
	if (rm->has_player)
		pthread_join(rm->player, NULL);
}

static enum rushmore_status play_locked(struct rushmore_surface *surface,
					double fps, bool loop)
{
	if (!surface->content ||
	    surface->content->header.format == RM_FORMAT_PAIRS)
		return RUSHMORE_E_WRONG_KIND;
	if (rushmore__start_player_locked(surface->rm))
		return RUSHMORE_E_NO_MEMORY;

	surface->playback =
		(struct rushmore_playback){ .playing = true,
					    .frame = surface->playback.frame };
	surface->loop = loop;
	surface->period_ns = fps > 0 ? (int64_t)(NS_PER_S / fps) : 0;
	rushmore__reschedule_locked(surface);
	return RUSHMORE_OK;
}

enum rushmore_status rushmore_play(struct rushmore_surface *surface, double fps,
				   bool loop)
{
	enum rushmore_status status;

	if (!(fps == 0 || (fps >= MIN_FPS && fps <= MAX_FPS)))
		return RUSHMORE_E_BAD_ARGUMENT;
	rushmore__enter(surface->rm);
	status = play_locked(surface, fps, loop);
	rushmore__leave(surface->rm);
	return status;
}

void rushmore_pause(struct rushmore_surface *surface)
{
	rushmore__enter(surface->rm);
	surface->playback.playing = false;
	rushmore__leave(surface->rm);
}

struct rushmore_playback rushmore_get_playback(struct rushmore_surface *surface)
{
	struct rushmore_playback playback;

	rushmore__enter(surface->rm);
	playback = surface->playback;
	rushmore__leave(surface->rm);
	return playback;
}
