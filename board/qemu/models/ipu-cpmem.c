// SPDX-License-Identifier: GPL-2.0-or-later
/* The IPU's channel parameter memory: two 160-bit words for each channel. */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "ipu.h"

/* Each word is padded to 256 bits. */
#define WORD_1 256

/* First bit and width. */
#define CPMEM_BPP 107, 3
#define CPMEM_FW 125, 13
#define CPMEM_FH 138, 12
#define CPMEM_EBA(n) WORD_1 + 29 * (n), 29
#define CPMEM_PFS WORD_1 + 85, 4
#define CPMEM_SL WORD_1 + 102, 14
#define CPMEM_WID(n) WORD_1 + 116 + 3 * (n), 3
#define CPMEM_OFS(n) WORD_1 + 128 + 5 * (n), 5

#define PFS_RGB 7
#define EBA_UNIT 8

static const uint8_t pixel_bytes_by_bpp[8] = {
	[0] = 4, [1] = 3, [3] = 2, [5] = 1
};

static uint32_t field(const uint32_t *channel, unsigned first, unsigned width)
{
	const uint32_t *word = &channel[first / 32];

	return extract64((uint64_t)word[1] << 32 | word[0], first % 32, width);
}

/* The offset counts from the pixel's top bit. */
static IpuComponent component(const uint32_t *channel, unsigned n,
			      unsigned pixel_bits)
{
	unsigned bits = field(channel, CPMEM_WID(n)) + 1;
	unsigned end = field(channel, CPMEM_OFS(n)) + bits;

	if (end > pixel_bits)
		return (IpuComponent){ 0 };
	return (IpuComponent){ .shift = pixel_bits - end, .bits = bits };
}

IpuPlane ipu_cpmem_plane(const uint32_t *channel, bool second_buffer)
{
	IpuPlane plane = {
		.addr = field(channel, CPMEM_EBA(second_buffer)) * EBA_UNIT,
		.width = field(channel, CPMEM_FW) + 1,
		.height = field(channel, CPMEM_FH) + 1,
		.stride = field(channel, CPMEM_SL) + 1,
		.pixel_bytes = pixel_bytes_by_bpp[field(channel, CPMEM_BPP)],
	};

	plane.enabled =
		plane.pixel_bytes && field(channel, CPMEM_PFS) == PFS_RGB;
	if (!plane.enabled)
		qemu_log_mask(
			LOG_UNIMP,
			"ipu: only RGB of 8, 16, 24 or 32 bits is shown\n");
	for (unsigned n = 0; n < COMPONENTS; n++)
		plane.components[n] =
			component(channel, n, 8 * plane.pixel_bytes);
	return plane;
}
