/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef INTEGRITY_SCAN_H
#define INTEGRITY_SCAN_H

#include <stdint.h>

/*
 * Returns the offset of the first forbidden instruction in a page, or -1.
 * `next_page` is the only code that can ever follow this page; NULL means that
 * anything can, so a last halfword that could begin one counts as one.
 */
int im_scan_page(const uint32_t *page, const uint32_t *next_page);

#endif
