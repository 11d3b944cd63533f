// SPDX-License-Identifier: BSD-2-Clause
/*
 * The emulated board's first process. It runs shell commands for the host, and
 * relays their output and status over a serial port of its own, so that they
 * never mix with the kernel's messages.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "link.h"

#define MAX_JOBS 128
#define STREAMS 2
#define CHUNK_SIZE 4096
#define STATUS_CANNOT_RUN 126
#define STATUS_SIGNALLED 128

/*
 * A job's pid is 0 once it has exited. Its pipes, which are -1 when closed,
 * stay open for as long as anything that it started may write to them.
 */
struct job {
	uint32_t id;
	pid_t pid;
	int pipes[STREAMS];
};

static struct job jobs[MAX_JOBS];
static sigset_t unblocked;
static int port;

static void write_all(const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t n = write(port, (const char *)data + done, size - done);

		if (n < 0)
			err(1, "cannot write to the host");
		done += n;
	}
}

static bool read_all(int fd, void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t n = read(fd, (char *)data + done, size - done);

		if (n <= 0)
			return false;
		done += n;
	}
	return true;
}

static void send_bytes(enum link_type type, uint32_t id, const void *data,
		       uint16_t size)
{
	struct link_header header = { .type = type, .size = size, .job = id };

	write_all(&header, sizeof(header));
	write_all(data, size);
}

static void send_number(enum link_type type, uint32_t id, uint32_t number)
{
	send_bytes(type, id, &number, sizeof(number));
}

static void refuse(uint32_t id, const char *why)
{
	send_bytes(LINK_STDERR, id, why, strlen(why));
	send_number(LINK_EXITED, id, STATUS_CANNOT_RUN);
}

static void close_pipe(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static struct job *find_free_job(void)
{
	for (struct job *job = jobs; job < jobs + MAX_JOBS; job++)
		if (!job->pid && job->pipes[0] < 0 && job->pipes[1] < 0)
			return job;
	return NULL;
}

static void become_shell(const char *command, int out, int errors)
{
	setsid();
	sigprocmask(SIG_SETMASK, &unblocked, NULL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	execl("/bin/sh", "sh", "-c", command, NULL);
	err(STATUS_CANNOT_RUN, "cannot run /bin/sh");
}

static void start_job(uint32_t id, const char *command)
{
	struct job *job = find_free_job();
	int out[2] = { -1, -1 }, errors[2] = { -1, -1 };
	pid_t pid = -1;

	if (job && !pipe2(out, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC))
		pid = fork();
	if (!pid)
		become_shell(command, out[1], errors[1]);
	close_pipe(&out[1]);
	close_pipe(&errors[1]);
	if (pid < 0) {
		close_pipe(&out[0]);
		close_pipe(&errors[0]);
		refuse(id, "the board has too many jobs or no memory left\n");
		return;
	}
	*job = (struct job){ id, pid, { out[0], errors[0] } };
	send_number(LINK_STARTED, id, pid);
}

static void signal_job(uint32_t id, const char *payload)
{
	uint32_t number;

	memcpy(&number, payload, sizeof(number));
	for (struct job *job = jobs; job < jobs + MAX_JOBS; job++) {
		/* A job that has only just started has no group yet. */
		if (job->pid && job->id == id && kill(-job->pid, (int)number))
			kill(job->pid, (int)number);
	}
}

static bool serve_request(int fd)
{
	static char payload[LINK_MAX_PAYLOAD + 1];
	struct link_header header;

	if (!read_all(fd, &header, sizeof(header)) ||
	    !read_all(fd, payload, header.size))
		return false;
	payload[header.size] = '\0';
	if (header.type == LINK_START)
		start_job(header.job, payload);
	else if (header.type == LINK_SIGNAL)
		signal_job(header.job, payload);
	return true;
}

static int relay_chunk(struct job *job, int stream)
{
	char chunk[CHUNK_SIZE];
	int size = (int)read(job->pipes[stream], chunk, sizeof(chunk));

	if (size > 0)
		send_bytes(LINK_STDOUT + stream, job->id, chunk, size);
	else
		close_pipe(&job->pipes[stream]);
	return size;
}

/* All that the job wrote goes first, but its children cannot delay the end. */
static void finish_job(struct job *job, int status)
{
	for (int stream = 0; stream < STREAMS; stream++) {
		int left = 0;

		ioctl(job->pipes[stream], FIONREAD, &left);
		while (left > 0 && job->pipes[stream] >= 0)
			left -= relay_chunk(job, stream);
	}
	send_number(LINK_EXITED, job->id,
		    WIFEXITED(status) ? WEXITSTATUS(status) :
					STATUS_SIGNALLED + WTERMSIG(status));
	job->pid = 0;
}

static void reap_children(void)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		for (struct job *job = jobs; job < jobs + MAX_JOBS; job++)
			if (job->pid == pid)
				finish_job(job, status);
}

static void serve_events(void)
{
	struct pollfd fds[MAX_JOBS * STREAMS + 1];
	const int last = MAX_JOBS * STREAMS;

	for (int i = 0; i < last; i++) {
		fds[i].fd = jobs[i / STREAMS].pipes[i % STREAMS];
		fds[i].events = POLLIN;
	}
	fds[last] = (struct pollfd){ .fd = port, .events = POLLIN };
	if (ppoll(fds, last + 1, NULL, &unblocked) < 0)
		return;
	for (int i = 0; i < last; i++)
		if (fds[i].revents)
			relay_chunk(&jobs[i / STREAMS], i % STREAMS);
	if (fds[last].revents && !serve_request(port))
		errx(1, "cannot read from the host");
}

static void open_port(const char *path)
{
	struct termios settings;

	port = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (port < 0 || tcgetattr(port, &settings))
		err(1, "cannot open %s", path);
	cfmakeraw(&settings);
	settings.c_iflag = 0;
	if (tcsetattr(port, TCSANOW, &settings))
		err(1, "cannot set up %s", path);
}

static void wake(int number)
{
	(void)number;
}

/* SIGCHLD is taken only inside ppoll(), so that no exit is missed. */
static void watch_children(void)
{
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, &unblocked);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = wake }, NULL);
}

/* Unlike one from the port, such a request comes at a repeatable moment. */
static void serve_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		err(1, "cannot open %s", path);
	while (serve_request(fd))
		;
	close(fd);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: board-agent SERIAL-PORT FIRST-REQUESTS");
	for (struct job *job = jobs; job < jobs + MAX_JOBS; job++)
		job->pipes[0] = job->pipes[1] = -1;
	open_port(argv[1]);
	watch_children();
	send_bytes(LINK_READY, 0, NULL, 0);
	serve_file(argv[2]);
	for (;;) {
		serve_events();
		reap_children();
	}
}
