/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the display core does for a caller. The firmware has these functions, and so
 * has the modules' SDK, whose own ask the firmware's.
 *
 * Each acts for one caller and enforces that caller's rights, and one that fails
 * leaves the panel as it was. Only `sealed` may point to shared memory. In the
 * firmware each may yield, and may run on several cores at once.
 */
#ifndef ABI_DISPLAY_H
#define ABI_DISPLAY_H

#include <abi/caller.h>
#include <abi/commands.h>

/*
 * Checks the grant in a struct rm_content_preamble and keeps its key, until as
 * many closes as opens. It does public-key work.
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
 * Rounded up, and 0 once the grant has ended. Its key and frames are then gone,
 * and decrypting or displaying them gives E_EXPIRED. E_NOT_OPEN.
 */
enum rushmore_status rm_time_left(const struct rm_caller *caller,
				  const uint8_t digest[RM_DIGEST_SIZE],
				  uint64_t *ms);

struct rm_receipt;

/* For content opened under a service's grant. E_NOT_OPEN, E_NOT_SHOWN. */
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

/* Sends what RM_FLIP_LATER held back. */
void rm_flip(void);

/* Flips, and waits until the panel shows it. */
void rm_sync(void);

/*
 * Shows a module's own pixels: rows of red, green and blue bytes, with no gap. They
 * end with the first grant of any data that rm_read() has given this call or, if this
 * call has read none, that it has ever given this app.
 *
 * E_BAD_SIZE, E_BAD_ARGUMENT, E_TOO_MANY_SURFACES, E_BUSY, E_SHARE_FULL, E_EXPIRED,
 * and the errors of a view.
 */
enum rushmore_status rm_show_pixels(const struct rm_caller *caller,
				    uint32_t number, const void *rgb,
				    uint16_t width, uint16_t height,
				    const struct rm_view *view);

/*
 * Gives a module part of a decrypted RM_FORMAT_DATA frame from the back buffer.
 * E_INCOMPLETE, E_WRONG_KIND, E_BAD_ARGUMENT.
 */
enum rushmore_status rm_read(const struct rm_caller *caller, uint32_t number,
			     const struct rm_frame_id *frame, size_t offset,
			     void *out, size_t size);

#endif
