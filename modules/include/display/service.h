/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The secure display, for a module. It acts for the app that has called it, within that
 * app's area, surfaces and grants. <abi/display.h> has most of the functions.
 *
 * Those that change the panel need `sign-module --draw`, rm_read() needs `--read`, and
 * the rest need either. Otherwise they give E_MODULE_DENIED.
 */
#ifndef DISPLAY_SERVICE_H
#define DISPLAY_SERVICE_H

#include <abi/display.h>
#include <abi/fetch.h>

/* A module may have one, for apps that send it commands with rushmore_invoke(). */
struct rm_service {
	uint8_t uuid[RM_UUID_SIZE];
	/* The payload is a private copy. Linux may have changed it before that was made. */
	enum rushmore_status (*invoke)(const struct rm_caller *caller,
				       struct rm_call *call);
	/* Never called: an app's instance is wiped when the app ends. */
	void (*release)(unsigned int slot);
};

/* RM_SERVICE(name) = { .uuid = ..., .invoke = ... }; */
#define RM_SERVICE(name)                                    \
	static const struct rm_service name __attribute__(( \
		used, section("rm_services"), aligned(sizeof(void *))))

/*
 * The three steps that open content under a content service's grant
 * (abi/fetch.h). A caller has one handshake at a time,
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

#define RM_MAX_TEXT 128 /* characters */

struct rm_text {
	const char *utf8; /* with composed accents (NFC) */
	size_t size;
	uint32_t ink, paper; /* 0xRRGGBB */
	struct rm_view view;
};

/*
 * Shows one line of Latin, Greek or Cyrillic on a surface, 6 * characters + 4 by 16
 * pixels times its zoom, and at most 2048 wide. A line that would not fit is narrowed.
 * It is drawn at that size, so rm_arrange() keeps its size with a zoom of 1.
 *
 * The text must be the module's own or sealed: an app may show only what it was
 * granted. It ends as rm_show_pixels() says.
 *
 * NULs are left out. The number of instructions depends on the size and on the
 * number of characters, and not on which they are, so pad a secret with NULs.
 *
 * E_BAD_TEXT, and those of rm_show_pixels().
 */
enum rushmore_status rm_draw_text(const struct rm_caller *caller,
				  uint32_t number, const struct rm_text *text);

/* As memset() to zero, but the compiler keeps it. */
static inline void rm_wipe(void *secret, size_t size)
{
	__builtin_memset(secret, 0, size);
	__asm__ volatile("" : : "r"(secret) : "memory");
}

#endif
