// SPDX-License-Identifier: BSD-2-Clause
/* Grey, by the weights of ITU-R BT.601. */
#include "each_pixel.h"

static inline uint16x4_t weigh(uint16x4_t red, uint16x4_t green,
			       uint16x4_t blue)
{
	return vrshrn_n_u32(
		vmlal_n_u16(vmlal_n_u16(vmull_n_u16(red, 19595), green, 38470),
			    blue, 7471),
		16);
}

static inline uint8x8_t level(uint8x8_t red, uint8x8_t green, uint8x8_t blue)
{
	const uint16x8_t r = vmovl_u8(red), g = vmovl_u8(green),
			 b = vmovl_u8(blue);

	return vmovn_u16(vcombine_u16(
		weigh(vget_low_u16(r), vget_low_u16(g), vget_low_u16(b)),
		weigh(vget_high_u16(r), vget_high_u16(g), vget_high_u16(b))));
}

static inline uint8x16x3_t change(uint8x16x3_t rgb)
{
	const uint8x16_t r = rgb.val[0], g = rgb.val[1], b = rgb.val[2];
	const uint8x16_t grey = vcombine_u8(
		level(vget_low_u8(r), vget_low_u8(g), vget_low_u8(b)),
		level(vget_high_u8(r), vget_high_u8(g), vget_high_u8(b)));

	return (uint8x16x3_t){ { grey, grey, grey } };
}

DARKROOM_TRANSFORM
