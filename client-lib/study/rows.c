// SPDX-License-Identifier: BSD-2-Clause
#include "rows.h"

#include <abi/study.h>
#include <arm_neon.h>

#define TILE RM_STUDY_TILE
#define WEIGHT_BITS 7
#define ALWAYS_INLINE inline __attribute__((always_inline))

struct tone {
	uint16x8_t low, span, factor_high;
	uint16x4_t factor_low;
	uint32x4_t bias;
};

/* A line is loaded with its bytes dealt round two vectors, or four, since that needs no moves. */
struct rushmore__tap rushmore__tap_at(unsigned int index, unsigned int weight,
				      bool is_colour)
{
	const unsigned int odd = is_colour ? RUSHMORE__GROUP :
					     2 * RUSHMORE__GROUP,
			   next = index + 1;

	return (struct rushmore__tap){ index % 2 * odd + index / 2,
				       next % 2 * odd + next / 2,
				       RUSHMORE__WHOLE - weight, weight };
}

void rushmore__mix_codes(uint16_t *line, const uint16_t *upper,
			 const uint16_t *lower, unsigned int weight,
			 size_t count)
{
	const uint16x4_t far = vdup_n_u16(weight),
			 near = vdup_n_u16(RUSHMORE__WHOLE - weight);

#pragma GCC unroll 4
	for (const uint16_t *end = line + count; line < end;
	     line += 8, upper += 8, lower += 8) {
		const uint16x8_t a = vld1q_u16(upper), b = vld1q_u16(lower);
		const uint32x4_t left = vmlal_u16(
			vmull_u16(vget_low_u16(a), near), vget_low_u16(b), far);
		const uint32x4_t right =
			vmlal_u16(vmull_u16(vget_high_u16(a), near),
				  vget_high_u16(b), far);

		vst1q_u16(line, vcombine_u16(vrshrn_n_u32(left, WEIGHT_BITS),
					     vrshrn_n_u32(right, WEIGHT_BITS)));
	}
}

void rushmore__mix_bytes(uint8_t *line, const uint8_t *upper,
			 const uint8_t *lower, unsigned int weight,
			 size_t count)
{
	const uint8x8_t far = vdup_n_u8(weight),
			near = vdup_n_u8(RUSHMORE__WHOLE - weight);

	for (const uint8_t *end = line + count; line < end;
	     line += 16, upper += 16, lower += 16) {
		const uint8x16_t a = vld1q_u8(upper), b = vld1q_u8(lower);
		const uint16x8_t left = vmlal_u8(vmull_u8(vget_low_u8(a), near),
						 vget_low_u8(b), far);
		const uint16x8_t right = vmlal_u8(
			vmull_u8(vget_high_u8(a), near), vget_high_u8(b), far);

		vst1q_u8(line, vcombine_u8(vrshrn_n_u16(left, WEIGHT_BITS),
					   vrshrn_n_u16(right, WEIGHT_BITS)));
	}
}

static ALWAYS_INLINE struct tone widen(const struct rushmore__tone *tone)
{
	return (struct tone){ vdupq_n_u16(tone->low), vdupq_n_u16(tone->span),
			      vdupq_n_u16(tone->factor >> 16),
			      vdup_n_u16(tone->factor & UINT16_MAX),
			      vdupq_n_u32(tone->bias) };
}

/* Each is in the high byte. */
static ALWAYS_INLINE uint16x8_t levels(uint16x8_t codes,
				       const struct tone *tone)
{
	const uint16x8_t within =
		vminq_u16(vqsubq_u16(codes, tone->low), tone->span);
	const uint32x4_t left =
		vmull_u16(vget_low_u16(within), tone->factor_low);
	const uint32x4_t right =
		vmull_u16(vget_high_u16(within), tone->factor_low);

	return vmlaq_u16(vcombine_u16(vaddhn_u32(left, tone->bias),
				      vaddhn_u32(right, tone->bias)),
			 within, tone->factor_high);
}

/* In 128ths. */
static ALWAYS_INLINE uint16x8_t weigh(uint8x8_t near, uint8x8_t far,
				      uint8x8x4_t taps)
{
	return vmlal_u8(vmull_u8(near, taps.val[2]), far, taps.val[3]);
}

void rushmore__show_codes(uint32_t *to, const uint16_t *line,
			  struct rushmore__columns columns,
			  const struct rushmore__tone *tone)
{
	const struct tone wide = widen(tone);
	const uint8x8_t to_high = vdup_n_u8(RUSHMORE__GROUP);

#pragma GCC unroll 4
	for (size_t i = 0; i < columns.count; i++, to += RUSHMORE__GROUP) {
		const uint8x8x4_t bytes =
			vld4_u8((const uint8_t *)(line + *columns.starts++));
		const uint8x8x4_t taps =
			vld4_u8((const uint8_t *)columns.groups++);
		const uint16x8_t low =
			weigh(vtbl4_u8(bytes, taps.val[0]),
			      vtbl4_u8(bytes, taps.val[1]), taps);
		const uint16x8_t high = weigh(
			vtbl4_u8(bytes, vadd_u8(taps.val[0], to_high)),
			vtbl4_u8(bytes, vadd_u8(taps.val[1], to_high)), taps);
		const uint16x8_t grey = levels(
			vrsraq_n_u16(vshlq_n_u16(high, 1), low, WEIGHT_BITS),
			&wide);
		const uint16x8_t twice = vsriq_n_u16(grey, grey, 8);

		vst2q_u16((uint16_t *)to, ((uint16x8x2_t){ { twice, twice } }));
	}
}

static ALWAYS_INLINE uint8x8_t channel(const uint8_t *from, uint8x8x4_t taps,
				       const struct tone *tone, bool is_plain)
{
	const uint8x8x2_t bytes = vld2_u8(from);
	const uint16x8_t mixed = weigh(vtbl2_u8(bytes, taps.val[0]),
				       vtbl2_u8(bytes, taps.val[1]), taps);

	return is_plain ? vrshrn_n_u16(mixed, WEIGHT_BITS) :
			  vshrn_n_u16(levels(vrshrq_n_u16(mixed, WEIGHT_BITS),
					     tone),
				      8);
}

static ALWAYS_INLINE void show_colours(uint32_t *to, const uint8_t *line,
				       struct rushmore__columns columns,
				       struct tone tone, bool is_plain)
{
	uint8x8x4_t pixels = { 0 };

#pragma GCC unroll 4
	for (size_t i = 0; i < columns.count; i++, to += RUSHMORE__GROUP) {
		const uint8_t *red = line + *columns.starts++;
		const uint8x8x4_t taps =
			vld4_u8((const uint8_t *)columns.groups++);

		pixels.val[0] = channel(red + 2 * RUSHMORE__LINE, taps, &tone,
					is_plain);
		pixels.val[1] =
			channel(red + RUSHMORE__LINE, taps, &tone, is_plain);
		pixels.val[2] = channel(red, taps, &tone, is_plain);
		vst4_u8((uint8_t *)to, pixels);
	}
}

void rushmore__show_colours(uint32_t *to, const uint8_t *line,
			    struct rushmore__columns columns,
			    const struct rushmore__tone *tone)
{
	if (!tone->low && tone->span >= UINT8_MAX && tone->factor == 1 << 24 &&
	    tone->bias < 1 << 24)
		show_colours(to, line, columns, widen(tone), true);
	else
		show_colours(to, line, columns, widen(tone), false);
}

void rushmore__blacken(uint32_t *to, size_t count)
{
	const uint32x4x2_t black = { { vdupq_n_u32(0), vdupq_n_u32(0) } };

#pragma GCC unroll 4
	for (size_t i = 0; i < count / 8; i++, to += 8)
		vst2q_u32(to, black);
	for (size_t i = 0; i < count % 8; i++)
		to[i] = 0;
}

void rushmore__double_codes(uint16_t *to, const uint16_t *from)
{
	for (size_t row = 0; row < TILE / 2;
	     row++, from += TILE / 2, to += TILE)
#pragma GCC unroll 8
		for (size_t i = 0; i < TILE / 2; i += 8, from += 8, to += 16) {
			const uint16x8_t codes = vld1q_u16(from);
			const uint16x8x2_t twice = { { codes, codes } };

			vst2q_u16(to, twice);
			vst2q_u16(to + TILE, twice);
		}
}

void rushmore__double_bytes(uint8_t *to, const uint8_t *from)
{
	for (size_t row = 0; row < TILE / 2;
	     row++, from += TILE / 2, to += TILE)
#pragma GCC unroll 4
		for (size_t i = 0; i < TILE / 2;
		     i += 16, from += 16, to += 32) {
			const uint8x16_t bytes = vld1q_u8(from);
			const uint8x16x2_t twice = { { bytes, bytes } };

			vst2q_u8(to, twice);
			vst2q_u8(to + TILE, twice);
		}
}
