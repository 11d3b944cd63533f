/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A full-screen app: its session, its pointer, and a draft of what it draws. Linux
 * can read and forge that, unless the window is secure. Whatever fails here ends the
 * program.
 */
#ifndef UI_WINDOW_H
#define UI_WINDOW_H

#include <rushmore/widget.h>

#include "icons.h"
#include "text.h"
#include "theme.h"

#define BAR_HEIGHT 64
#define BELOW_BAR ((struct box){ 0, BAR_HEIGHT, WIDTH, HEIGHT - BAR_HEIGHT })

struct window {
	struct rushmore *rm;
	struct canvas draft, screen;
	struct rushmore_surface
		*surface; /* of a secure window, once it is up */
	bool is_secure;
	int z;

	struct rushmore_pointer *pointer;
	struct rushmore_touch touch; /* what the last window_wait() found */
	struct rushmore_touch waiting; /* read while skipping moves */
	struct rushmore_touch landing; /* how the touch went down */
	bool held;
};

/* Also makes standard output line-buffered, for whoever follows the app. */
void window_open(struct window *window, enum icon icon, const char *title,
		 const char *subtitle);

/* The same, but all on the overlay, from the first window_present() on. It needs --draw. */
void window_open_secure(struct window *window, enum icon icon,
			const char *title, const char *subtitle, int z);

/* Secure and empty. Its draft is its screen, which saves a copy of each frame. */
void window_open_bare(struct window *window);

/* Copies part of the draft to the framebuffer, or the overlay. Linux learns the box. */
void window_present(struct window *window, struct box box);

/*
 * Waits for a touch, for input on `fd` unless that is negative, or for that many
 * seconds. Of several moves it gives the last. Returns whether there is a touch.
 */
bool window_wait(struct window *window, int fd, double seconds);

void window_forget_touches(struct window *window);

/* The touch went down in the box, and is still down; or has come up in it. */
bool is_dragged(const struct window *window, struct box box);
bool is_clicked(const struct window *window, struct box box);

double seconds_now(void);

/* The status in words, valid until the next call. */
const char *explain(enum rushmore_status status);

/* Ends the program, with the cause, unless the status is RUSHMORE_OK. */
void check(enum rushmore_status status, const char *what);

#endif
