/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef IMAGES_H
#define IMAGES_H

#include <stdbool.h>

/* An image has been installed, and starts at the next reset. */
#define EXIT_INSTALLED 3

/* Each exits if it fails. */
void images_report(void);
void images_keep(void);
void images_install(const char *path);
/* Returns 0 or EXIT_INSTALLED. */
int images_sync(const char *url, bool installs);

#endif
