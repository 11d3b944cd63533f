/* SPDX-License-Identifier: BSD-2-Clause */
/* What content keeps between two calls of rushmore_read(). */
#ifndef RUSHMORE__DISPLAY_READ_H
#define RUSHMORE__DISPLAY_READ_H

struct rushmore__reader;

/* NULL is ignored. */
void rushmore__free_reader(struct rushmore__reader *reader);

#endif
