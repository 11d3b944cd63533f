// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs the study's reader on the host, on a study's plain bytes. Each line of its input is a
 * question about a look, and each answer is a line of JSON. `paint` also writes ./pixels.
 */
#include <abi/content.h>
#include <assert.h>
#include <fcntl.h>
#include <rushmore/study.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct rushmore_info info = { .is_study = true };
static struct rushmore_study *study;
static int file;
static uint64_t stripes_read, last_stripe = UINT64_MAX;

const struct rushmore_info *
rushmore_get_info(const struct rushmore_content *content)
{
	(void)content;
	return &info;
}

void rushmore_will_read(struct rushmore_content *content, uint64_t offset,
			uint64_t size)
{
	(void)content, (void)offset, (void)size;
}

/* It counts what the library's own would decrypt. */
enum rushmore_status rushmore_read(struct rushmore_content *content,
				   uint64_t offset, void *buffer, size_t size,
				   size_t *got)
{
	(void)content;
	*got = offset < info.size ?
		       (size_t)pread(file, buffer, size, (off_t)offset) :
		       0;
	if (*got) {
		const uint64_t first = offset / RM_STRIPE_SIZE,
			       last = (offset + *got - 1) / RM_STRIPE_SIZE;

		stripes_read += last - first + (first != last_stripe);
		last_stripe = last;
	}
	return RUSHMORE_OK;
}

/* In hex, so that no byte needs an escape. */
static void say(const char *name, const char *text)
{
	printf("\"%s\": \"", name);
	while (*text)
		printf("%02x", (uint8_t)*text++);
	printf("\", ");
}

static enum rushmore_status describe(const struct rushmore_look *look,
				     const struct rushmore_series *series)
{
	const struct rushmore_study_info *whole =
		rushmore_study_get_info(study);
	struct rushmore_image image;
	struct rushmore_sides sides;
	const enum rushmore_status status =
		rushmore_study_get_image(study, look, &image) ?:
			rushmore_study_get_sides(study, look, &sides);

	if (status)
		return status;
	say("name", whole->subject.name.text);
	say("id", whole->subject.id.text);
	say("born", whole->subject.born);
	say("date", whole->subject.date);
	say("caption", whole->caption.text);
	say("description", series->description.text);
	say("units", series->units);
	say("preset", series->preset_count ?
			      series->presets[series->preset_count - 1].name :
			      "");
	say("view", image.view);
	say("left", sides.left);
	say("right", sides.right);
	say("top", sides.top);
	say("bottom", sides.bottom);
	printf("\"series\": %u, \"left_out\": %u, \"size\": [%u, %u], \"frames\": %u, \"slices\": %u, ",
	       whole->series_count, whole->left_out, series->width,
	       series->height, series->frame_count, series->slice_count);
	printf("\"window\": [%.17g, %.17g], \"depth\": %.9g, \"duration_us\": %u, \"lossy\": %d, \"shrunk\": %d, ",
	       image.window_low, image.window_high, image.depth,
	       image.duration_us, image.is_lossy, series->is_shrunk);
	return RUSHMORE_OK;
}

static enum rushmore_status paint(const struct rushmore_look *look,
				  struct rushmore_target target, bool is_quick)
{
	const size_t count = (size_t)target.width * target.height;
	FILE *out = fopen("pixels", "wb");
	enum rushmore_status status;
	bool is_sharp = true;

	target.pixels = memset(malloc(count * sizeof(uint32_t)), 0x55,
			       count * sizeof(uint32_t));
	status = rushmore_study_paint(study, look, &target,
				      is_quick ? &is_sharp : NULL);
	fwrite(target.pixels, sizeof(uint32_t), count, out);
	fclose(out);
	printf("\"sharp\": %d, \"zoom\": %.17g, ", is_sharp, look->zoom);
	rushmore_paint_label(&rushmore_study_get_info(study)->subject.name, 0,
			     &target, -3, -3);
	status = status ?:
			  rushmore_study_paint_thumbnail(study, look->series,
							 &target, -3, -3);
	free(target.pixels);
	return status;
}

static enum rushmore_status measure(const struct rushmore_look *look,
				    const struct rushmore_series *series,
				    const struct rushmore_place *places)
{
	struct rushmore_region region = { 0 };
	enum rushmore_unit unit;
	double length;
	const enum rushmore_status status =
		rushmore_study_length(study, look, places, &length, &unit) ?:
			series->is_colour ?
			RUSHMORE_OK :
			rushmore_study_region(study, look, places, &region);

	printf("\"length\": %.17g, \"unit\": %d, \"angle\": %.17g, ", length,
	       unit, rushmore_angle(series, places));
	printf("\"count\": %u, \"masked\": %u, \"mean\": %.17g, \"deviation\": %.17g, ",
	       region.count, region.left_out, region.mean, region.deviation);
	return status;
}

static enum rushmore_status answer(const char *verb, const double *n)
{
	struct rushmore_look look = { n[0], n[1], { n[2], n[3] }, n[4], n[5],
				      n[6], n[7], n[8],		  n[9] };
	const struct rushmore_target target = { NULL, (int)n[10], (int)n[11],
						(int)n[10] };
	const struct rushmore_place places[] = { { n[12], n[13] },
						 { n[14], n[15] },
						 { n[16], n[17] } };
	struct rushmore_look other = { .series = n[18] };
	const struct rushmore_series *series;
	enum rushmore_status status =
		rushmore_study_get_series(study, look.series, &series);

	if (!status && !look.zoom)
		status = rushmore_study_fit(study, &look, &target);
	if (status || !strcmp(verb, "describe"))
		return status ?: describe(&look, series);
	if (!strcmp(verb, "measure"))
		return measure(&look, series, places);
	if (strcmp(verb, "match") != 0)
		return paint(&look, target, !strcmp(verb, "quick"));
	status = rushmore_study_match(study, &look, &other);
	printf("\"frame\": %u, ", other.frame);
	return status;
}

int main(int argc, char **argv)
{
	enum rushmore_status opened;
	char verb[16];
	double numbers[19];

	assert(argc == 2);
	file = open(argv[1], O_RDONLY);
	info.size = lseek(file, 0, SEEK_END);
	opened = rushmore_study_new(NULL, &study);
	while (scanf("%15s", verb) == 1) {
		enum rushmore_status status;

		for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++)
			assert(scanf("%lf", &numbers[i]) == 1);
		stripes_read = 0;
		printf("{");
		status = opened ?: answer(verb, numbers);
		printf("\"stripes\": %d, \"status\": %d}\n", (int)stripes_read,
		       status);
		fflush(stdout);
	}
	rushmore_study_free(study);
	return 0;
}
