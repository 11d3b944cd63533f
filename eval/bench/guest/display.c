// SPDX-License-Identifier: BSD-2-Clause
/* Measures the shipped path, through the public API. */
#include <err.h>
#include <rushmore.h>
#include <string.h>

#include "measure.h"

#define MAX_ANIMATIONS 6
#define FPS 30

static struct rushmore *rm;
static struct rushmore_content *content;

static void check(enum rushmore_status status)
{
	if (status)
		errx(1, "%s", rushmore_strerror(status));
}

static int64_t time_seek(struct rushmore_surface *surface, unsigned int sample,
			 bool read_ahead)
{
	unsigned int frame = sample % rushmore_get_info(content)->frame_count;
	int64_t start;

	if (read_ahead)
		check(rushmore_prefetch(surface, frame));
	check(rushmore_sync(rm));
	start = now_ns();
	check(rushmore_seek(surface, frame));
	return now_ns() - start;
}

static void measure_frames(unsigned int cores)
{
	struct rushmore_surface *surface;
	int64_t samples[SAMPLES];

	check(rushmore_set_cores(rm, cores));
	check(rushmore_show(content, NULL, &surface));
	for (unsigned int i = 0; i < SAMPLES; i++)
		samples[i] = time_seek(surface, i, true);
	report("frame", least(samples));
	for (unsigned int i = 0; i < SAMPLES; i++)
		samples[i] = time_seek(surface, i, false);
	report("frame_with_read", least(samples));

	check(rushmore_prefetch(surface, 0));
	check(rushmore_sync(rm));
	mark_start();
	check(rushmore_seek(surface, 0));
	mark_stop();
	check(rushmore_remove(surface));
}

/* Marks every kind of call, for the plugin to see how long each masks IRQs. */
static void run_every_call(const char *path)
{
	struct rushmore_view turned = { .rotation = 90, .invert = true };
	struct rushmore_content *again;
	struct rushmore_surface *surface;

	mark_start();
	check(rushmore_open(rm, path, &again));
	check(rushmore_show(again, NULL, &surface));
	check(rushmore_seek(surface, 1));
	check(rushmore_move(surface, 10, 10));
	check(rushmore_set_view(surface, &turned));
	check(rushmore_remove(surface));
	rushmore_close(again);
	mark_stop();
}

static struct rushmore_playback total(struct rushmore_surface **surfaces,
				      int count)
{
	struct rushmore_playback sum = { 0 };

	for (int i = 0; i < count; i++) {
		struct rushmore_playback one =
			rushmore_get_playback(surfaces[i]);

		check(one.error);
		sum.shown += one.shown;
		sum.dropped += one.dropped;
	}
	return sum;
}

/* The window starts and ends just before a frame is due, when all is quiet. */
static void measure_play(int count, int seconds)
{
	const int64_t period = NS_PER_S / FPS;
	struct rushmore_surface *surfaces[MAX_ANIMATIONS];
	struct rushmore_playback before, after;
	int64_t start;

	if (count > MAX_ANIMATIONS)
		errx(2, "at most %d animations", MAX_ANIMATIONS);
	for (int i = 0; i < count; i++) {
		struct rushmore_view view = { .x = i % 3 * 400,
					      .y = i / 3 * 400 };

		check(rushmore_show(content, &view, &surfaces[i]));
	}
	for (int i = 0; i < count; i++)
		check(rushmore_play(surfaces[i], FPS, true));
	start = (now_ns() / period + 4) * period - period / 20;
	sleep_until(start);
	before = total(surfaces, count);
	mark_start();
	sleep_until(start + seconds * NS_PER_S);
	mark_stop();
	after = total(surfaces, count);
	report("shown", (int64_t)(after.shown - before.shown));
	report("dropped", (int64_t)(after.dropped - before.dropped));
}

int main(int argc, char **argv)
{
	int64_t start;

	if (argc < 3)
		errx(2,
		     "usage: FILE frame CORES | FILE calls | FILE play COUNT SECONDS");
	check(rushmore_connect(&rm));
	start = now_ns();
	check(rushmore_open(rm, argv[1], &content));
	report("open", now_ns() - start);

	if (argc == 4 && !strcmp(argv[2], "frame"))
		measure_frames((unsigned int)number(argv[3]));
	else if (argc == 3 && !strcmp(argv[2], "calls"))
		run_every_call(argv[1]);
	else if (argc == 5 && !strcmp(argv[2], "play"))
		measure_play(number(argv[3]), number(argv[4]));
	else
		errx(2, "no such measurement: %s", argv[2]);
	rushmore_disconnect(rm);
	return 0;
}
