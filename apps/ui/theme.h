/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef UI_THEME_H
#define UI_THEME_H

#define NIGHT 0xff0b1020
/* The service's sealed pads and tiles have corners of this colour. */
#define CARD 0xff151c32
#define RAISED 0xff252f4e
#define PRESSED 0xff3a4770
#define BLACK 0xff000000

#define INK 0xffe8eefc
#define DIM_INK 0xff8fa0c4
#define FAINT_INK 0xff56648a

#define TEAL 0xff3fe0c5
#define BLUE 0xff5aa2ff
#define VIOLET 0xffa98bff
#define CORAL 0xffff7d6b
#define AMBER 0xffffc45e

#endif
