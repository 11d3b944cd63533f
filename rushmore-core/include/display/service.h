/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What a service is, and what it may ask of the core. A service is one file in
 * rushmore-core/services/.
 *
 * Every function may yield and may run on several cores at once. Each acts for
 * one caller and enforces that caller's rights, and one that fails leaves the
 * panel as it was. Only `sealed` may point to shared memory.
 */
#ifndef DISPLAY_SERVICE_H
#define DISPLAY_SERVICE_H

#include <abi/commands.h>
#include <channel/caller.h>
#include <hal/registry.h>

struct rm_service {
	uint8_t uuid[RM_UUID_SIZE];
	/* The caller is verified, and its manifest lists this service. */
	enum rushmore_status (*invoke)(const struct rm_caller *caller,
				       struct rm_call *call);
	/* Optional: wipes what the service kept for a caller that has ended. */
	void (*release)(unsigned int slot);
};

/* RM_SERVICE(name) = { .uuid = ..., .invoke = ... }; */
#define RM_SERVICE(name) HAL_REGISTER(rm_services, struct rm_service, name)

/*
 * Checks the grant in a struct rm_content_preamble and keeps its key, until as
 * many closes as opens. Slow: it does public-key work.
 *
 * E_TRUNCATED, E_NOT_SEALED, E_UNKNOWN_FORMAT, E_BAD_SIZE, E_BAD_HEADER,
 * E_NO_GRANT, E_BAD_GRANT, E_WRONG_SIGNER, E_WRONG_CONTENT, E_WRONG_DEVICE,
 * E_WRONG_APP, E_TOO_MUCH_OPEN.
 */
enum rushmore_status rm_open(const struct rm_caller *caller,
			     const uint8_t digest[RM_DIGEST_SIZE],
			     const void *sealed, size_t size);

/* E_NOT_OPEN. */
enum rushmore_status rm_get_header(const struct rm_caller *caller,
				   const uint8_t digest[RM_DIGEST_SIZE],
				   struct rm_content_header *header);

/*
 * The three steps that open content under a content service's grant
 * (abi/fetch.h). They are slow too. A caller has one handshake at a time,
 * which a hello replaces and a step that fails ends. A new grant for content
 * that is open takes the place of the old one, on its surfaces as well.
 *
 * E_WRONG_SERVICE, E_NO_HANDSHAKE, E_BAD_HANDSHAKE, E_BAD_GRANT,
 * E_WRONG_CONTENT, E_EXPIRED, E_TOO_MUCH_OPEN, and a header's errors.
 */
enum rushmore_status rm_fetch_hello(const struct rm_caller *caller,
				    const struct rm_hello_args *args,
				    struct rm_fetch_hello *hello);
enum rushmore_status rm_fetch_attest(const struct rm_caller *caller,
				     const struct rm_fetch_challenge *challenge,
				     struct rm_fetch_evidence *evidence);
enum rushmore_status rm_fetch_accept(const struct rm_caller *caller,
				     const struct rm_accept_args *args,
				     uint8_t digest[RM_DIGEST_SIZE]);

/*
 * Rounded up, and 0 once the grant has ended. Its key and frames are then gone,
 * and decrypting or displaying them gives E_EXPIRED. E_NOT_OPEN.
 */
enum rushmore_status rm_time_left(const struct rm_caller *caller,
				  const uint8_t digest[RM_DIGEST_SIZE],
				  uint64_t *ms);

/* For content opened under such a grant. E_NOT_OPEN, E_NOT_SHOWN. */
enum rushmore_status rm_sign_receipt(const struct rm_caller *caller,
				     const uint8_t digest[RM_DIGEST_SIZE],
				     struct rm_receipt *receipt);

/* Frames that are already decrypted stay, while their grant lasts. E_NOT_OPEN. */
enum rushmore_status rm_close(const struct rm_caller *caller,
			      const uint8_t digest[RM_DIGEST_SIZE]);

/*
 * Decrypts stripes into the surface's back buffer. Calls for different stripes
 * of one frame run in parallel. Starting another frame discards the last.
 *
 * E_TOO_MANY_SURFACES, E_NOT_OPEN, E_NO_FRAME, E_TRUNCATED, E_BUSY,
 * E_SHARE_FULL, E_WRONG_FRAME, E_WRONG_STRIPE, E_BAD_TAG, E_BUFFER_CHANGED.
 */
enum rushmore_status rm_decrypt(const struct rm_caller *caller,
				const struct rm_decrypt_args *args,
				const void *sealed, size_t size);

/*
 * Shows the frame in the back buffer, from the panel's next refresh.
 * E_INCOMPLETE, E_WRONG_KIND, and the errors of a view.
 */
enum rushmore_status rm_display(const struct rm_caller *caller,
				const struct rm_display_args *args);

enum rushmore_status rm_decrypt_and_display(const struct rm_caller *caller,
					    const struct rm_display_args *args,
					    const void *sealed, size_t size);

/*
 * Gives a surface a new view. E_NO_SURFACE, and the errors of a view:
 * E_BAD_VIEW, E_BAD_POSITION, E_OUTSIDE_AREA, E_OCCUPIED.
 */
enum rushmore_status rm_arrange(const struct rm_caller *caller,
				const struct rm_arrange_args *args);

/*
 * Returns once the surface's pixels are off the panel and wiped.
 * E_NO_SURFACE, E_BUSY.
 */
enum rushmore_status rm_remove(const struct rm_caller *caller, uint32_t number);

/*
 * Shows pixels of the caller's own, from the panel's next refresh. They are read
 * now, and again whenever the surface is moved, uncovered or flipped. A page that
 * the app has not mapped is black. A new size or view redraws all of it.
 *
 * E_CANNOT_DRAW, E_TOO_MANY_SURFACES, E_BAD_SIZE, E_BAD_ARGUMENT, E_BUSY,
 * E_SHARE_FULL, and the errors of a view.
 */
enum rushmore_status rm_draw(const struct rm_caller *caller,
			     const struct rm_draw_args *args);

/*
 * Decrypts one stripe into the caller's own memory. The caller, and any copy that
 * it forks, then ends when the content's grant does.
 *
 * E_CANNOT_READ, E_NOT_READABLE, E_BAD_ARGUMENT, and those of rm_decrypt().
 */
enum rushmore_status rm_read_plain(const struct rm_caller *caller,
				   const struct rm_plain_args *args,
				   const void *sealed, size_t size);

#define RM_MAX_TEXT 128 /* characters */

struct rm_text {
	const char *utf8; /* with composed accents (NFC) */
	size_t size;
	uint32_t ink, paper; /* 0xRRGGBB */
	struct rm_view view;
};

/*
 * Shows one line on a surface, 6 * characters + 4 by 16 pixels before its zoom.
 * The text must be the service's own or sealed: an app may show only what it
 * was granted. It ends with the first grant of any data that rm_read() has given
 * this call or, if this call has read none, that it has ever given this app.
 *
 * NULs are left out. The number of instructions depends on the size and on the
 * number of characters, and not on which they are, so pad a secret with NULs.
 *
 * E_BAD_TEXT, E_TOO_MANY_SURFACES, E_BUSY, E_SHARE_FULL, E_EXPIRED, and the
 * errors of a view.
 */
enum rushmore_status rm_draw_text(const struct rm_caller *caller,
				  uint32_t number, const struct rm_text *text);

/* Sends what RM_FLIP_LATER held back. */
void rm_flip(void);

/* Flips, and waits until the panel shows it. */
void rm_sync(void);

/*
 * Copies part of a decrypted RM_FORMAT_DATA frame from the back buffer.
 * E_INCOMPLETE, E_WRONG_KIND, E_BAD_ARGUMENT.
 */
enum rushmore_status rm_read(const struct rm_caller *caller, uint32_t number,
			     const struct rm_frame_id *frame, size_t offset,
			     void *out, size_t size);

#endif
