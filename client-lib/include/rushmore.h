/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * librushmore shows sealed pictures on a plane that Linux cannot read.
 *
 *	struct rushmore *rm;
 *	struct rushmore_content *scan;
 *	struct rushmore_surface *surface;
 *	enum rushmore_status status = rushmore_connect(&rm);
 *
 *	if (!status)
 *		status = rushmore_open(rm, "scan.rsm", &scan);
 *	if (!status)
 *		status = rushmore_show(scan, NULL, &surface);
 *	if (status)
 *		errx(1, "%s", rushmore_strerror(status));
 *
 * Link with -lrushmore, and sign the program with `rushmore sign-app`. Every name
 * that the library links begins with rushmore_. Those with a second underscore
 * after that are its own, and may change.
 *
 * Ownership. A connection owns its contents and surfaces, and
 * rushmore_disconnect() frees those that are left. The library keeps no pointer
 * that it is given, except in rushmore_open_memory() and for a canvas. When the process ends,
 * however it ends, the secure world wipes its pixels and keys.
 *
 * Threads. Any thread may call any function, but not from a signal handler,
 * and not on an object that another thread is freeing. Calls on one connection
 * take turns. The library starts threads of its own, with signals blocked, to
 * play animations and to split large frames across cores. A forked child has no
 * session, and must not use its parent's objects.
 *
 * Errors. RUSHMORE_OK is 0, and <rushmore/status.h> lists the rest. A call that
 * fails leaves the panel as it was, and sets the object that it would have made
 * to NULL. After RUSHMORE_E_FILE, errno has the cause. Any call may also return
 * a status below 40, which is about the session or the channel.
 */
#ifndef RUSHMORE_H
#define RUSHMORE_H

#include <rushmore/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUSHMORE_PANEL_WIDTH 1280
#define RUSHMORE_PANEL_HEIGHT 800

/*
 * A flag for open(). A shielded app then gets Linux's own input device or /dev/fb0,
 * or a sealed file's sealed bytes. Linux itself ignores it.
 */
#define RUSHMORE_O_AS_IT_IS 0x40000000

struct rushmore;
struct rushmore_content;
struct rushmore_surface;

/*
 * A static string: the cause, or the name, such as "E_WRONG_APP". That one's
 * cause names this app, and the app of the last content so refused in this thread.
 */
const char *rushmore_strerror(enum rushmore_status status);
const char *rushmore_status_name(enum rushmore_status status);

/* Connections */

/* If the process is not attested, the status says why. */
enum rushmore_status rushmore_connect(struct rushmore **rm);

/* Removes its surfaces and closes its contents. NULL is ignored. */
void rushmore_disconnect(struct rushmore *rm);

/* False on the unauthenticated firmware, which listens to any process. */
bool rushmore_is_attested(const struct rushmore *rm);

/*
 * A change reaches the panel at its next refresh, within 17 ms of the call that
 * made it. This waits for that.
 */
enum rushmore_status rushmore_sync(struct rushmore *rm);

/*
 * How many cores decrypt a frame of 512 KiB or more, from 1 to 4. The default
 * is as many as the process may run on.
 */
enum rushmore_status rushmore_set_cores(struct rushmore *rm,
					unsigned int cores);

#define RUSHMORE_MAX_ARGS 192
#define RUSHMORE_MAX_RESULT 192

struct rushmore_call {
	uint8_t service[16]; /* a UUID, in the order that it is written */
	uint32_t command;
	const void *args; /* authenticated */
	size_t args_size;
	const void *payload; /* not authenticated: send only sealed data */
	size_t payload_size;

	/* Out. Authenticated, but Linux can read it. */
	uint8_t result[RUSHMORE_MAX_RESULT];
	size_t result_size;
};

/* Calls a service that the manifest lists, and returns that service's status. */
enum rushmore_status rushmore_invoke(struct rushmore *rm,
				     struct rushmore_call *call);

/* Sealed content */

enum rushmore_format {
	RUSHMORE_RGB565 = 1,
	RUSHMORE_RGB888 = 2,
	RUSHMORE_GREY8 = 3,
	RUSHMORE_GREY16 = 4,
	RUSHMORE_VISUAL = 5, /* see rushmore_read_share() */
	RUSHMORE_DATA = 6, /* for a service; it cannot be shown */
	RUSHMORE_FILE = 7, /* see rushmore_read(); it cannot be shown */
};

struct rushmore_info {
	enum rushmore_format format;
	unsigned int width, height;
	unsigned int frame_count;
	unsigned int slice_count; /* frame = time * slice_count + slice */
	unsigned int window_low, window_high; /* a grey format's default */
	uint8_t digest[32]; /* by which a service knows it */
	bool readable; /* it was sealed with --readable */
	uint64_t size; /* of its plain bytes: a file's, or all of its frames' */
	bool is_study; /* it is RUSHMORE_DATA for <rushmore/study.h> */
};

/*
 * Has the secure world check the grant and keep the key. This is the slow step,
 * so open once and show often. The file stays open, and frames are read from it
 * as they are needed. A process may have 32 contents open.
 */
enum rushmore_status rushmore_open(struct rushmore *rm, const char *path,
				   struct rushmore_content **content);

/* The bytes must last until the content is closed and no surface shows it. */
enum rushmore_status rushmore_open_memory(struct rushmore *rm,
					  const void *bytes, size_t size,
					  struct rushmore_content **content);

/* Surfaces that show it carry on. NULL is ignored. */
void rushmore_close(struct rushmore_content *content);

/* Valid until the content is closed. */
const struct rushmore_info *
rushmore_get_info(const struct rushmore_content *content);

/*
 * With RUSHMORE_VISUAL the overlay shows only a key image, and the app draws
 * the other share under it. This writes that share: width * height pixels of
 * XRGB8888, which look the same whatever the picture is.
 */
enum rushmore_status rushmore_read_share(struct rushmore_content *content,
					 unsigned int frame, uint32_t *pixels);

/*
 * Reads plain bytes into private memory, from any offset. `*got` is less than
 * `size` only at the content's end, or after an error. A picture is its frames in
 * order, each as rows with no gap. The app must be shielded and signed with
 * --read, and the content readable: RUSHMORE_E_CANNOT_READ, RUSHMORE_E_NOT_READABLE.
 *
 * If a service granted the content, the process is ended when that grant ends,
 * even if it has closed the content. To go on, fetch it again while it is open.
 */
enum rushmore_status rushmore_read(struct rushmore_content *content,
				   uint64_t offset, void *buffer, size_t size,
				   size_t *got);

/* Says that these bytes are read next, so that a study's can be downloaded together. */
void rushmore_will_read(struct rushmore_content *content, uint64_t offset,
			uint64_t size);

/* Surfaces */

/*
 * Where and how a surface shows its frames. All zero is the picture as it was
 * sealed, at the top left. It is mirrored, rotated, then zoomed; its values are
 * made grey, windowed, then inverted. All of that runs in the secure world.
 *
 * The panel's edge clips a surface. What is left must not be empty, must lie in
 * the manifest's area, and must not overlap another app's surface.
 */
struct rushmore_view {
	int x, y; /* the top left corner */
	int z; /* higher is in front; of equals, the later to get there */
	unsigned int zoom; /* up to 16; 0 means 1 */
	unsigned int rotation; /* clockwise: 0, 90, 180 or 270 */
	bool mirror; /* left to right */
	bool invert;
	bool grey;
	/* The stored values shown as black and as white. 0, 0 is the default. */
	unsigned int window_low, window_high;
};

/* Shows frame 0 on a new surface. A NULL view centres it. */
enum rushmore_status rushmore_show(struct rushmore_content *content,
				   const struct rushmore_view *view,
				   struct rushmore_surface **surface);

/* Shows frame 0 of other content, paused. A NULL view keeps the view. */
enum rushmore_status rushmore_replace(struct rushmore_surface *surface,
				      struct rushmore_content *content,
				      const struct rushmore_view *view);

/* These two decrypt nothing. */
enum rushmore_status rushmore_set_view(struct rushmore_surface *surface,
				       const struct rushmore_view *view);
enum rushmore_status rushmore_move(struct rushmore_surface *surface, int x,
				   int y);

/*
 * Returns once the pixels are off the panel and wiped. The surface is freed
 * whatever the status. NULL is ignored.
 */
enum rushmore_status rushmore_remove(struct rushmore_surface *surface);

/* Drawing */

struct rushmore_rect {
	int x, y, width, height;
};

/* Rows of 0xXXRRGGBB, with no gap, in private memory. A side is at most 2048. */
struct rushmore_canvas {
	const uint32_t *pixels;
	unsigned int width, height;
};

/*
 * Shows the app's own pixels on a new surface, which can be moved and removed but
 * not zoomed, turned or played. A NULL view centres it. The app must be shielded
 * and signed with --draw, or this is RUSHMORE_E_CANNOT_DRAW.
 *
 * Nothing is copied. The secure world reads the pixels again whenever it repaints
 * that part of the panel, so keep them until the surface goes or is given others.
 */
enum rushmore_status rushmore_show_canvas(struct rushmore *rm,
					  const struct rushmore_canvas *canvas,
					  const struct rushmore_view *view,
					  struct rushmore_surface **surface);

/*
 * Flips any surface to these pixels. `damage` lists the parts that differ from
 * what it last showed, and a count of 0 means all. Linux can see that list.
 *
 * While you paint pixels that are up, another surface's flip can show the work
 * half done. To avoid that, paint a second canvas and flip to it.
 */
enum rushmore_status rushmore_draw(struct rushmore_surface *surface,
				   const struct rushmore_canvas *canvas,
				   const struct rushmore_rect *damage,
				   size_t count);

/* Animations */

/* Shows a frame now. An animation that is playing carries on from there. */
enum rushmore_status rushmore_seek(struct rushmore_surface *surface,
				   unsigned int frame);

/* Reads a frame ahead, so that seeking to it does not wait for the file. */
enum rushmore_status rushmore_prefetch(struct rushmore_surface *surface,
				       unsigned int frame);

/*
 * Plays on from the frame that is up, in the background, holding two sealed
 * frames in memory. `fps` is from 0.001 to 1000, or 0 for the content's own
 * timing. A frame whose time has passed is dropped. Without `loop`, play stops
 * on the last frame. RUSHMORE_VISUAL content does not play.
 */
enum rushmore_status rushmore_play(struct rushmore_surface *surface, double fps,
				   bool loop);
void rushmore_pause(struct rushmore_surface *surface);

struct rushmore_playback {
	bool playing;
	unsigned int frame; /* the one that is up */
	uint64_t shown, dropped; /* since the last rushmore_play() */
	/* If this stopped it, the last good frame is still up. */
	enum rushmore_status error;
};

struct rushmore_playback
rushmore_get_playback(struct rushmore_surface *surface);

#ifdef __cplusplus
}
#endif

#endif
