// SPDX-License-Identifier: BSD-2-Clause
/* What system calls and new processes cost. It runs signed, and unsigned. */
#include <err.h>
#include <fcntl.h>
#include <gate/call.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

static int zero, null;

static void null_call(void)
{
	syscall(SYS_getppid);
}

static void read_byte(void)
{
	char byte;

	if (read(zero, &byte, 1) != 1)
		err(1, "read");
}

static void write_byte(void)
{
	if (write(null, "", 1) != 1)
		err(1, "write");
}

static void open_and_close(void)
{
	if (close(open("/dev/null", O_RDONLY)))
		err(1, "open");
}

static void wait_for(pid_t child)
{
	int status;

	if (waitpid(child, &status, 0) != child || status)
		errx(1, "a child failed");
}

static void fork_and_exit(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	wait_for(child);
}

static void fork_and_exec(void)
{
	pid_t child = fork();

	if (!child)
		_exit(execl("/bin/true", "true", NULL));
	wait_for(child);
}

static void measure(const char *name, void (*work)(void), int repeats)
{
	int64_t samples[SAMPLES];

	for (int sample = 0; sample < SAMPLES; sample++) {
		int64_t start = now_ns();

		for (int i = 0; i < repeats; i++)
			work();
		samples[sample] = (now_ns() - start + repeats / 2) / repeats;
	}
	report(name, least(samples));
}

int main(void)
{
	uint32_t session;

	zero = open("/dev/zero", O_RDONLY);
	null = open("/dev/null", O_WRONLY);
	measure("null", null_call, 3000);
	measure("read", read_byte, 1000);
	measure("write", write_byte, 1000);
	measure("open_close", open_and_close, 300);
	measure("fork_exit", fork_and_exit, 30);
	measure("fork_exec", fork_and_exec, 10);
	report("attested", rm_gate_session(&session) == RM_GATE_OK);
	return 0;
}
