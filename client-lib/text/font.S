/* SPDX-License-Identifier: BSD-2-Clause */
/* It is data, since in a page of code some glyph could look like a forbidden instruction. */
	.data
	.balign	4
	.global	rushmore__font
	.hidden	rushmore__font
rushmore__font:
	.incbin	"Roboto-Regular.ttf"
