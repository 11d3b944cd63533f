// SPDX-License-Identifier: BSD-2-Clause
/*
 * bench-tf-NAME SIDE WORK [ARGUMENT...]
 *
 * One transform in an ordinary process: alone, and then in a job that also decrypts and
 * encrypts the picture, as one message. It leaves its struct darkroom_work in WORK.
 */
#include <rushmore/transform.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../../modules/darkroom/cipher.h"
#include "jobs.h"

static uint8_t from[3 * DARKROOM_PIECE_PIXELS], to[3 * DARKROOM_PIECE_PIXELS];
static struct darkroom_work work = { .from = from, .to = to };
static const uint32_t key[8];
static size_t in_size, out_size;

static void apply(void)
{
	darkroom_apply(&work);
}

static void job(int source, int result)
{
	if (read(source, from, sizeof(from)) != (ssize_t)(in_size + TAG_SIZE) ||
	    !cipher_open(from, in_size, key, (struct nonce){ 0 }))
		errx(1, "cannot open the picture");
	apply();
	cipher_seal(to, out_size, key, (struct nonce){ .row = 1 });
	if (write(result, to, out_size + TAG_SIZE) < 0)
		err(1, "cannot write the result");
}

static void save(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "wb");

	if (!file || fwrite(bytes, size, 1, file) != 1 || fclose(file))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	work.input = work.output =
		(struct darkroom_size){ number(argv[1]), number(argv[1]) };
	for (int i = 3; i < argc; i++)
		work.arguments[i - 3] = atoi(argv[i]);
	if (!darkroom_measure(&work))
		errx(2, "the arguments do not suit");
	work.needed = work.wanted =
		(struct darkroom_rect){ 0, 0, work.output.width,
					work.output.height };
	darkroom_trace(&work);
	save(argv[2], &work, sizeof(work));
	report("transform", cost_of(apply, 1));

	in_size = 3U * work.input.width * work.input.height;
	out_size = 3U * work.output.width * work.output.height;
	cipher_seal(from, in_size, key, (struct nonce){ 0 });
	save("sealed", from, in_size + TAG_SIZE);
	report("job", cost_of_job("sealed", job));
	return 0;
}
