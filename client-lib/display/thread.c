// SPDX-License-Identifier: BSD-2-Clause
#include "thread.h"

#include <signal.h>

#define THREAD_STACK_SIZE 0x20000

bool rushmore__start_thread(pthread_t *thread, void *(*run)(void *),
			    void *argument)
{
	pthread_attr_t attributes;
	sigset_t all, before;
	int error;

	if (pthread_attr_init(&attributes))
		return false;
	pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	error = pthread_create(thread, &attributes, run, argument);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return !error;
}
