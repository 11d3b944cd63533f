/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef DEVICE_MODULES_H
#define DEVICE_MODULES_H

/* These say what went wrong, and return the exit status. */
int modules_load(char **paths);
int modules_unload(const char *name);
int modules_unload_by_request(const char *path);
int modules_list(void);

#endif
