/* SPDX-License-Identifier: BSD-2-Clause */
/* The default service, and those of its commands that abi/display.h leaves out. */
#ifndef CORE_DEFAULT_H
#define CORE_DEFAULT_H

#include <abi/display.h>
#include <sandbox/keeper.h>

enum rushmore_status core_serve(const struct rm_caller *caller,
				struct rm_call *call);

/* A step of a handshake, as the modules' display/service.h describes them. */
enum rushmore_status core_fetch(const struct rm_caller *caller,
				struct rm_call *call, enum sb_task task);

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

#endif
