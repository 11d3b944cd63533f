/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Image, animation and button widgets. Each keeps a surface in step with a box
 * of the app's layout, and maps touches to its picture's pixels.
 *
 *	struct rushmore_layout layout = { .box = { 40, 40, 200, 80 } };
 *
 *	rushmore_screen_new(&screen);
 *	rushmore_add_button(screen, content, &layout, &button);
 *	rushmore_pointer_open(NULL, 5000, &pointer);
 *	while (!rushmore_pointer_read(pointer, -1, &touch)) {
 *		rushmore_screen_touch(screen, &touch, &event);
 *		if (event.clicked && event.widget == button)
 *			puts("clicked");
 *	}
 *
 * A shielded app's touches come from the panel, through the secure world, and
 * Linux can only delay them. Any other app's come from Linux, which can read and
 * forge them.
 *
 * Ownership. A screen owns its widgets, and a widget its surface. A widget
 * borrows its content, which must stay open until the widget is freed or given
 * another. So free a screen before rushmore_disconnect(). Layouts are copied.
 *
 * Threads. Nothing here takes a lock or calls back. Use a screen and its
 * widgets from one thread at a time, and likewise a pointer. Other threads may
 * use other screens, and rushmore.h, on the same connection.
 *
 * Errors. As in rushmore.h, whose errors pass through. A call that fails leaves
 * the widget and the panel as they were, and sets the object that it would have
 * made to NULL. The functions that free ignore NULL.
 */
#ifndef RUSHMORE_WIDGET_H
#define RUSHMORE_WIDGET_H

#include <rushmore.h>

#ifdef __cplusplus
extern "C" {
#endif

struct rushmore_screen;
struct rushmore_widget;
struct rushmore_pointer;

struct rushmore_point {
	int x, y;
};

/* Layouts */

/* Past this, or with a negative size, a layout is RUSHMORE_E_BAD_ARGUMENT. */
#define RUSHMORE_MAX_COORDINATE (1 << 24)

/*
 * The picture is centred in the box, which is in the panel's pixels. It is never
 * shrunk, and only the panel's edge crops it, so one that would leave its box is
 * RUSHMORE_E_BAD_VIEW unless `overflow` is set.
 *
 * A widget that is hidden, has an empty box or is off the panel has no surface
 * and gets no touch. It keeps its frame, and plays on from there when it is
 * back. Frame 0 may show for a moment first.
 */
struct rushmore_layout {
	struct rushmore_rect box;
	/*
	 * As for a surface, but x and y move the picture from the centre, and a
	 * zoom of 0 is the largest that fits.
	 */
	struct rushmore_view view;
	bool hidden;
	bool overflow;
};

/* Widgets */

enum rushmore_status rushmore_screen_new(struct rushmore_screen **screen);
/* Frees its widgets too. */
void rushmore_screen_free(struct rushmore_screen *screen);

/* Shows frame 0. */
enum rushmore_status rushmore_add_image(struct rushmore_screen *screen,
					struct rushmore_content *content,
					const struct rushmore_layout *layout,
					struct rushmore_widget **widget);

/* An image that starts out looping, with the content's own timing. */
enum rushmore_status rushmore_add_animation(
	struct rushmore_screen *screen, struct rushmore_content *content,
	const struct rushmore_layout *layout, struct rushmore_widget **widget);

/*
 * While it is held, a button shows frame 1, or its only frame inverted. Its
 * content cannot be RUSHMORE_VISUAL: RUSHMORE_E_WRONG_KIND.
 */
enum rushmore_status rushmore_add_button(struct rushmore_screen *screen,
					 struct rushmore_content *content,
					 const struct rushmore_layout *layout,
					 struct rushmore_widget **widget);

void rushmore_widget_free(struct rushmore_widget *widget);

/* Call it whenever the layout changes. A widget that stays up decrypts nothing. */
enum rushmore_status
rushmore_widget_set_layout(struct rushmore_widget *widget,
			   const struct rushmore_layout *layout);
struct rushmore_layout
rushmore_widget_get_layout(const struct rushmore_widget *widget);

/*
 * Shows frame 0 of other content, and plays it if the old was playing. A NULL
 * layout keeps the layout.
 */
enum rushmore_status
rushmore_widget_set_content(struct rushmore_widget *widget,
			    struct rushmore_content *content,
			    const struct rushmore_layout *layout);

/*
 * As for a surface, and also while the widget has none. A button's frames are
 * its own: RUSHMORE_E_WRONG_KIND.
 */
enum rushmore_status rushmore_widget_seek(struct rushmore_widget *widget,
					  unsigned int frame);
enum rushmore_status rushmore_widget_play(struct rushmore_widget *widget,
					  double fps, bool loop);
void rushmore_widget_pause(struct rushmore_widget *widget);
struct rushmore_playback
rushmore_widget_get_playback(const struct rushmore_widget *widget);

/* Where the picture is on the panel, or would be, before the edge crops it. */
struct rushmore_rect
rushmore_widget_get_picture(const struct rushmore_widget *widget);

/*
 * Finds the pixel of the sealed image that is shown at a point of the panel,
 * undoing zoom, rotation and mirroring. Beside the picture it returns false, and
 * the pixel is outside the image.
 */
bool rushmore_widget_to_image(const struct rushmore_widget *widget,
			      struct rushmore_point panel,
			      struct rushmore_point *pixel);

/* Touches */

enum rushmore_phase {
	RUSHMORE_TOUCH_NONE,
	RUSHMORE_TOUCH_DOWN,
	RUSHMORE_TOUCH_MOVE, /* while it is down */
	RUSHMORE_TOUCH_UP,
	RUSHMORE_TOUCH_CANCEL, /* it ends without a click */
};

/* A touch that lands sooner than this after a change was not meant for what is there. */
#define RUSHMORE_SETTLE_MS 250
/* Where a shielded app's touches are, as evdev events across the whole panel. */
#define RUSHMORE_TOUCH_DEVICE "/dev/rushmore-touch"

struct rushmore_touch {
	enum rushmore_phase phase;
	struct rushmore_point at; /* on the panel */

	/* The rest is zero unless the app is shielded. */
	int finger; /* 0, or 1 after rushmore_pointer_use_two_fingers() */
	/* It began on one of the app's surfaces, so nobody else has it. */
	bool is_private;
	/* How long the surface under it has been in front of all others, unmoved. */
	unsigned int steady_ms;
	int64_t time_ns; /* when it happened, by CLOCK_MONOTONIC */
};

struct rushmore_event {
	struct rushmore_widget *widget; /* if NULL, the rest is zero */
	enum rushmore_phase phase;
	struct rushmore_point in_box; /* from its top left corner */
	struct rushmore_point pixel; /* see rushmore_widget_to_image() */
	bool on_image;
	/*
	 * The touch went down and came up on this widget. If the touch has a time, the
	 * widget was there, with the same content, from a quarter of a second before.
	 */
	bool clicked;
};

/*
 * Routes a touch, from a pointer or from the app's toolkit. It goes down on the
 * picture in front, or else on the box in front, and stays with that widget
 * until it ends or the widget loses its surface. A second finger goes to none. The event is good whatever the
 * status, which is that of redrawing a button.
 */
enum rushmore_status rushmore_screen_touch(struct rushmore_screen *screen,
					   const struct rushmore_touch *touch,
					   struct rushmore_event *event);

/*
 * A shielded app gets the panel's touch screen, whatever the path: each touch that
 * begins on one of its surfaces, or on no surface at all. Any other app gets an
 * evdev tablet or touch screen that spans the panel, and with a NULL path the first
 * in /dev/input. It waits up to `timeout_ms` for the device, and with a negative
 * time for ever. RUSHMORE_E_FILE, with ENODEV if there is no such device.
 */
enum rushmore_status rushmore_pointer_open(const char *path, int timeout_ms,
					   struct rushmore_pointer **pointer);
void rushmore_pointer_close(struct rushmore_pointer *pointer);
/* Otherwise a finger that lands while another is down is left out. */
void rushmore_pointer_use_two_fingers(struct rushmore_pointer *pointer);

/*
 * Waits up to `timeout_ms` for a touch. After that long, or a signal, the phase
 * is RUSHMORE_TOUCH_NONE. If touches were lost, or another app's surface has come
 * under one, all that are down are cancelled at once. RUSHMORE_E_FILE once the device is unplugged.
 */
enum rushmore_status rushmore_pointer_read(struct rushmore_pointer *pointer,
					   int timeout_ms,
					   struct rushmore_touch *touch);

/* For the app's own poll(). It stays the pointer's. */
int rushmore_pointer_fd(const struct rushmore_pointer *pointer);

#ifdef __cplusplus
}
#endif

#endif
