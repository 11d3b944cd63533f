/* SPDX-License-Identifier: BSD-2-Clause */
/* The library's own threads. */
#ifndef RUSHMORE__DISPLAY_THREAD_H
#define RUSHMORE__DISPLAY_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* With every signal blocked, since the app's must go to its own threads. */
bool rushmore__start_thread(pthread_t *thread, void *(*run)(void *),
			    void *argument);

#endif
