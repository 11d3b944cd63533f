// SPDX-License-Identifier: BSD-2-Clause
/* The baselines: an ordinary process, OpenSSL's assembly and no secure world. */
#include <arm_neon.h>
#include <abi/content.h>
#include <abi/panel.h>
#include <err.h>
#include <fcntl.h>
#include <hal/memory_map.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "measure.h"

struct poly1305 {
	uint64_t state[24];
	void (*blocks)(void *state, const void *data, size_t size,
		       uint32_t pad);
	void (*emit)(void *state, uint8_t tag[16], const uint32_t pad[4]);
};

unsigned int OPENSSL_armcap_P = 1; /* NEON */
void ChaCha20_ctr32(void *out, const void *in, size_t size,
		    const uint32_t key[8], const uint32_t counter[4]);
int poly1305_init(void *state, const void *key, void *routines);

static int sealed_fd, animations;
static uint32_t key[8];
static struct {
	uint8_t digest[RM_DIGEST_SIZE];
	struct rm_stripe_label label;
} aad;

/* RFC 8439, for whole blocks of 16 bytes. */
static void decrypt(void *out, const void *in, size_t size, uint8_t tag[16])
{
	uint32_t counter[4] = { 0, aad.label.frame, aad.label.stripe, 0 };
	const uint64_t sizes[2] = { sizeof(aad), size };
	uint32_t mac_key[8] = { 0 };
	struct poly1305 mac;

	ChaCha20_ctr32(mac_key, mac_key, sizeof(mac_key), key, counter);
	poly1305_init(mac.state, mac_key, &mac.blocks);
	mac.blocks(mac.state, &aad, sizeof(aad), 1);
	mac.blocks(mac.state, in, size, 1);
	mac.blocks(mac.state, sizes, sizeof(sizes), 1);
	mac.emit(mac.state, tag, mac_key + 4);
	counter[0] = 1;
	ChaCha20_ctr32(out, in, size, key, counter);
}

static void *allocate(size_t size)
{
	void *bytes = calloc(1, size);

	if (!bytes)
		err(1, "calloc");
	return bytes;
}

static void measure_openssl(size_t size)
{
	void *bytes = allocate(size);
	int64_t samples[SAMPLES];
	uint8_t tag[RM_TAG_SIZE];

	for (int i = 0; i < SAMPLES; i++) {
		int64_t start = now_ns();

		decrypt(bytes, bytes, size, tag);
		samples[i] = now_ns() - start;
	}
	report("frame", least(samples));
	free(bytes);
}

static void decrypt_frame(uint8_t *plain, const uint8_t *sealed, size_t size)
{
	for (size_t at = 0; at < size; at += RM_STRIPE_SIZE) {
		size_t part =
			size - at < RM_STRIPE_SIZE ? size - at : RM_STRIPE_SIZE;
		uint8_t tag[RM_TAG_SIZE];

		memcpy(&aad.label, sealed, sizeof(aad.label));
		sealed += sizeof(aad.label);
		decrypt(plain + at, sealed, part, tag);
		if (memcmp(tag, sealed + part, sizeof(tag)) != 0)
			errx(1, "a tag is wrong");
		sealed += part + sizeof(tag);
	}
}

/* Truncating, which is all that a plain player needs. */
static void draw_row(uint32_t *to, const uint16_t *from, size_t count)
{
	for (size_t x = 0; x < count; x += 8) {
		uint16x8_t pixels = vld1q_u16(from + x);
		uint8x8x4_t out = { { vmovn_u16(vshlq_n_u16(pixels, 3)),
				      vshrn_n_u16(pixels, 3),
				      vshrn_n_u16(pixels, 8), vdup_n_u8(0) } };

		vst4_u8((uint8_t *)(to + x), out);
	}
}

static void read_exactly(int fd, void *out, size_t size, size_t offset)
{
	if (pread(fd, out, size, (off_t)offset) != (ssize_t)size)
		errx(1, "a file is missing or short");
}

/* Plays RGB565 content on Linux's framebuffer, until the process ends. */
static void *play(void *unused)
{
	uint32_t *screen =
		mmap(NULL, RM_PANEL_WIDTH * RM_PANEL_HEIGHT * 4, PROT_WRITE,
		     MAP_SHARED, open("/dev/fb0", O_RDWR), 0);
	uint8_t *sealed = allocate(RM_MAX_STRIPES * RM_SEALED_STRIPE_SIZE);
	uint16_t *plain = allocate(RM_CONTENT_MAX_FRAME_SIZE);
	struct rm_content_preamble preamble;
	const struct rm_content_header *header = &preamble.header;
	int64_t start = now_ns();

	if (screen == MAP_FAILED)
		err(1, "/dev/fb0");
	read_exactly(sealed_fd, &preamble, sizeof(preamble), 0);
	memcpy(aad.digest, preamble.grant.content, RM_DIGEST_SIZE);
	for (int i = 0;; i++) {
		size_t size = rm_sealed_frame_size(header);
		int frame = i / animations;

		sleep_until(start + frame * NS_PER_S / FPS);
		read_exactly(sealed_fd, sealed, size,
			     sizeof(preamble) +
				     frame % header->frame_count * size);
		decrypt_frame((uint8_t *)plain, sealed, rm_frame_size(header));
		for (size_t y = 0; y < header->height; y++)
			draw_row(screen + y * RM_PANEL_WIDTH,
				 plain + y * header->width, header->width);
	}
	return unused;
}

/* The player is simply given the content's key. */
static void measure_beside(const char *path, const char *key_path, int frames)
{
	pthread_t player;

	sealed_fd = open(path, O_RDONLY);
	read_exactly(open(key_path, O_RDONLY), key, sizeof(key), 0);
	if (pthread_create(&player, NULL, play, NULL))
		errx(1, "cannot start the player");
	sleep_until(now_ns() + 3 * NS_PER_S / FPS - NS_PER_S / FPS / 10);
	measure_other_work(frames);
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], "openssl")) {
		measure_openssl((size_t)number(argv[2]));
	} else if (argc == 3 && !strcmp(argv[1], "alone")) {
		measure_other_work(number(argv[2]));
	} else if (argc == 6 && !strcmp(argv[1], "beside")) {
		animations = number(argv[4]);
		measure_beside(argv[2], argv[3], number(argv[5]));
	} else {
		errx(2,
		     "usage: openssl BYTES | alone FRAMES | beside FILE KEY COUNT FRAMES");
	}
	return 0;
}
