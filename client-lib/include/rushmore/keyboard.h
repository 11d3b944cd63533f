/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An on-screen keyboard for a password, with a field that shows a dot for each character.
 * Linux learns when keys are touched, and not which. The app must be signed with --draw.
 *
 *	rushmore_add_keyboard(rm, (struct rushmore_rect){ 140, 400, 1000, 380 }, 0, &keyboard);
 *	while (!rushmore_keyboard_is_done(keyboard) && !rushmore_pointer_read(pointer, -1, &touch))
 *		rushmore_keyboard_touch(keyboard, &touch);
 *	sign_in(rushmore_keyboard_text(keyboard));
 *	rushmore_keyboard_free(keyboard);
 *
 * It has a surface, so free it before rushmore_disconnect(). Use it from one thread at a
 * time. Errors are as in rushmore.h.
 */
#ifndef RUSHMORE_KEYBOARD_H
#define RUSHMORE_KEYBOARD_H

#include <rushmore/widget.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Past this a key is RUSHMORE_E_BAD_TEXT, and adds nothing. */
#define RUSHMORE_MAX_PASSWORD 128

struct rushmore_keyboard;

/* It has every printable ASCII character. The box is on the panel, and at least 480x240. */
enum rushmore_status rushmore_add_keyboard(struct rushmore *rm,
					   struct rushmore_rect box, int z,
					   struct rushmore_keyboard **keyboard);

/* Give it every touch. It takes only a private one that lands and lifts on one key. */
enum rushmore_status
rushmore_keyboard_touch(struct rushmore_keyboard *keyboard,
			const struct rushmore_touch *touch);

/* Enter has been touched. It then takes no key until it is cleared. */
bool rushmore_keyboard_is_done(const struct rushmore_keyboard *keyboard);
/* It stays the keyboard's. */
const char *rushmore_keyboard_text(const struct rushmore_keyboard *keyboard);

/* Both wipe the text. The second ignores NULL. */
enum rushmore_status
rushmore_keyboard_clear(struct rushmore_keyboard *keyboard);
void rushmore_keyboard_free(struct rushmore_keyboard *keyboard);

#ifdef __cplusplus
}
#endif

#endif
