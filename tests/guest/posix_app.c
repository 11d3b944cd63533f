// SPDX-License-Identifier: BSD-2-Clause
/* What programs ask of Linux. It runs unsigned too, where Linux is the judge of each case. */
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <linux/input.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <sys/uio.h>

#include "cases.h"

/* More than a bounce area holds, and not a whole number of anything. */
#define LARGE ((3 << 20) + 1237)
#define THREADS 6
#define TURNS 3000
#define READ_WRITE (PROT_READ | PROT_WRITE)

static uint8_t *pattern(size_t size)
{
	uint8_t *bytes = malloc(size);

	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)(i * 7 + i / 251);
	return bytes;
}

static void *map(size_t size, int type)
{
	void *pages = mmap(NULL, size, READ_WRITE, type | MAP_ANONYMOUS, -1, 0);

	CHECK(pages != MAP_FAILED);
	return pages;
}

static void large_files(void)
{
	uint8_t *out = pattern(LARGE), *in = calloc(1, LARGE + 1), *mapped;
	const struct iovec halves[] = { { in, 5 }, { in + 5, LARGE } };
	int file = open("large", O_RDWR | O_CREAT | O_TRUNC, 0600);
	struct stat about;

	CHECK(write(file, out, LARGE) == LARGE);
	CHECK(!fstat(file, &about) && about.st_size == LARGE);
	CHECK(pread(file, in + 1, LARGE, 3) == LARGE - 3);
	CHECK(!memcmp(in + 1, out + 3, LARGE - 3));
	CHECK(preadv(file, halves, 2, 0) == LARGE && !memcmp(in, out, LARGE));
	CHECK(read(file, NULL, 0) == 0 &&
	      pread(file, (void *)(2 * PAGE), 1, 0) == -1 && errno == EFAULT);

	mapped = mmap(NULL, LARGE, READ_WRITE, MAP_PRIVATE, file, 0);
	CHECK(!memcmp(mapped, out, LARGE) && !mapped[LARGE]);
	mapped[0] = 0xff;
	mapped = mmap(NULL, LARGE, READ_WRITE, MAP_SHARED, file, 0);
	CHECK(!memcmp(mapped, out, LARGE));
	mapped[LARGE - 1] = 0x5a;
	CHECK(pread(file, in, 1, LARGE - 1) == 1 && *in == 0x5a);
	CHECK(!unlink("large"));
}

static void folders(void)
{
	char name[64];
	int entries = 0;
	DIR *folder;

	CHECK(!mkdir("folder", 0700) && !chdir("folder"));
	CHECK(!strcmp(strrchr(getcwd(name, sizeof(name)), '/'), "/folder"));
	CHECK(!symlink("somewhere", "old") && !rename("old", "new"));
	CHECK(readlink("new", name, 4) == 4 && !memcmp(name, "some", 4));
	for (folder = opendir("."); readdir(folder);)
		entries++;
	CHECK(entries == 3 && !unlink("new") && !rmdir("../folder"));
	CHECK(open("absent", O_RDONLY) == -1 && errno == ENOENT);
}

static void *send_large(void *link)
{
	CHECK(send((intptr_t)link, pattern(LARGE), LARGE, 0) == LARGE);
	return NULL;
}

static void tcp(void)
{
	struct sockaddr_in at = { .sin_family = AF_INET,
				  .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int server = socket(AF_INET, SOCK_STREAM, 0);
	int client = socket(AF_INET, SOCK_STREAM, 0), link;
	socklen_t size = sizeof(at);
	uint8_t *in = malloc(LARGE);
	pthread_t sender;

	CHECK(!bind(server, &at, size) && !listen(server, 1));
	CHECK(!getsockname(server, &at, &size) && !connect(client, &at, size));
	CHECK((link = accept(server, &at, &size)) >= 0 && size == sizeof(at));
	CHECK(!pthread_create(&sender, NULL, send_large, (void *)client));
	CHECK(recv(link, in, LARGE, MSG_WAITALL) == LARGE);
	CHECK(!memcmp(in, pattern(LARGE), LARGE));
}

static void passed_descriptors(void)
{
	union {
		struct cmsghdr header;
		int words[4];
	} control = { { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };
	char byte = 'a';
	struct iovec piece = { &byte, 1 };
	struct msghdr message = { NULL, 0, &piece, 1, &control, sizeof(control),
				  0 };
	int link[2], ends[2];

	CHECK(!socketpair(AF_UNIX, SOCK_DGRAM, 0, link) && !pipe(ends));
	control.words[3] = ends[1];
	CHECK(sendmsg(link[0], &message, 0) == 1);
	CHECK(recvmsg(link[1], &message, 0) == 1 &&
	      control.words[3] != ends[1]);
	CHECK(write(control.words[3], "b", 1) == 1);
	CHECK(read(ends[0], &byte, 1) == 1 && byte == 'b');
}

static void waiting(void)
{
	const struct itimerspec soon = { .it_value.tv_nsec = 20000000 };
	int timer = timerfd_create(CLOCK_MONOTONIC, 0), set = epoll_create1(0);
	struct epoll_event event = { EPOLLIN, { .ptr = &event } };
	struct pollfd entry = { timer, POLLIN | POLLOUT, 0 };
	fd_set readable;

	CHECK(!epoll_ctl(set, EPOLL_CTL_ADD, timer, &event));
	CHECK(!poll(&entry, 1, 5) && !epoll_wait(set, &event, 1, 5));
	CHECK(!timerfd_settime(timer, 0, &soon, NULL));
	CHECK(poll(&entry, 1, -1) == 1 && entry.revents == POLLIN);
	event.data.ptr = NULL;
	CHECK(epoll_wait(set, &event, 1, -1) == 1 && event.data.ptr == &event);
	FD_ZERO(&readable);
	FD_SET(timer, &readable);
	CHECK(select(timer + 1, &readable, NULL, NULL, NULL) == 1);
}

static void post(union sigval semaphore)
{
	sem_post(semaphore.sival_ptr);
}

static void timers(void)
{
	sem_t fired;
	struct sigevent event = { .sigev_notify = SIGEV_THREAD,
				  .sigev_notify_function = post,
				  .sigev_value.sival_ptr = &fired };
	struct itimerspec when = { 0 };
	struct timespec now;
	timer_t timer;

	CHECK(!sem_init(&fired, 0, 0));
	CHECK(!clock_gettime(CLOCK_MONOTONIC, &when.it_value));
	when.it_value.tv_sec++;
	CHECK(sem_clockwait(&fired, CLOCK_MONOTONIC,
			    &(struct timespec){ 0, 1 }) &&
	      errno == ETIMEDOUT);
	CHECK(!timer_create(CLOCK_MONOTONIC, &event, &timer));
	CHECK(!timer_settime(timer, TIMER_ABSTIME, &when, NULL));
	CHECK(!sem_wait(&fired) && !clock_gettime(CLOCK_MONOTONIC, &now));
	CHECK(now.tv_sec >= when.it_value.tv_sec);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static unsigned int turn;

/* Each keeps a sum in a floating-point register throughout. */
static void *take_turns(void *number)
{
	double sum = (uintptr_t)number;

	pthread_mutex_lock(&mutex);
	while (turn < TURNS) {
		if (turn % THREADS != (uintptr_t)number) {
			pthread_cond_wait(&changed, &mutex);
			continue;
		}
		turn++;
		sum += 0.25;
		pthread_cond_broadcast(&changed);
	}
	pthread_mutex_unlock(&mutex);
	CHECK(sum == (uintptr_t)number + 0.25 * TURNS / THREADS);
	return NULL;
}

static void threads(void)
{
	pthread_t all[THREADS];

	for (uintptr_t i = 0; i < THREADS; i++)
		CHECK(!pthread_create(&all[i], NULL, take_turns, (void *)i));
	for (int i = 0; i < THREADS; i++)
		CHECK(!pthread_join(all[i], NULL));
}

static volatile uint32_t *counts;

/* The first count is never behind the last, nor more than one ahead. */
static void *count_for_ever(void *unused)
{
	for (;;) {
		counts[0]++;
		counts[LARGE * 2 / 4]++;
	}
	return unused;
}

static void forks_beside_a_thread(void)
{
	volatile uint32_t *shared = map(PAGE, MAP_SHARED);
	pthread_t thread;

	counts = map(LARGE * 3, MAP_PRIVATE);
	CHECK(!pthread_create(&thread, NULL, count_for_ever, NULL));
	for (uint32_t i = 1; i <= 40; i++) {
		pid_t child = fork();

		if (!child) {
			*shared = i;
			counts[1] = i;
			_exit(counts[0] - counts[LARGE * 2 / 4] > 1);
		}
		CHECK(!status_of(child) && *shared == i && !counts[1]);
	}
}

static sigjmp_buf back;
static void *volatile fault_address;

static void note_fault(int number, siginfo_t *info, void *context)
{
	(void)context;
	fault_address = info->si_addr;
	siglongjmp(back, number);
}

static bool can_write(volatile uint8_t *byte)
{
	const struct sigaction action = { .sa_sigaction = note_fault,
					  .sa_flags = SA_SIGINFO };

	CHECK(!sigaction(SIGSEGV, &action, NULL));
	if (!sigsetjmp(back, true)) {
		*byte = 1;
		return true;
	}
	CHECK(fault_address == byte);
	return false;
}

static void mappings(void)
{
	uint8_t *expected = pattern(LARGE), *grown;

	for (int type = MAP_SHARED; type <= MAP_PRIVATE; type++) {
		uint8_t *pages = map(3 * PAGE, type);

		CHECK(can_write(pages + PAGE));
		CHECK(!mprotect(pages + PAGE, PAGE, PROT_READ));
		CHECK(!can_write(pages + PAGE) && pages[PAGE] == 1);
		CHECK(!munmap(pages + 2 * PAGE, PAGE));
		CHECK(can_write(pages) && !can_write(pages + 2 * PAGE));
		CHECK(!madvise(pages, PAGE, MADV_DONTNEED));
		CHECK(*pages == (type == MAP_SHARED));
	}
	grown = realloc(pattern(LARGE), 5 * LARGE);
	CHECK(!memcmp(grown, expected, LARGE));
	free(grown);
	free(expected);
}

static void framebuffer(void)
{
	int device = open("/dev/fb0", O_RDWR);
	struct fb_fix_screeninfo fixed;
	uint8_t *pixels, byte;

	CHECK(!ioctl(device, FBIOGET_FSCREENINFO, &fixed));
	pixels = mmap(NULL, fixed.smem_len, READ_WRITE, MAP_SHARED, device, 0);
	CHECK(pixels != MAP_FAILED);
	pixels[fixed.line_length] ^= 0xff;
	CHECK(pread(device, &byte, 1, fixed.line_length) == 1);
	CHECK(byte == pixels[fixed.line_length]);
	pixels[fixed.line_length] ^= 0xff;
}

static void input_device(void)
{
	int device = open("/dev/input/event0", O_RDONLY | O_NONBLOCK);
	struct input_absinfo axis;
	struct input_event event;
	char name[64];

	CHECK(ioctl(device, EVIOCGNAME(sizeof(name)), name) > 0 && *name);
	CHECK(!ioctl(device, EVIOCGABS(ABS_X), &axis) && axis.maximum > 0);
	CHECK(read(device, &event, sizeof(event)) == -1 && errno == EAGAIN);
}

static const struct test_case cases[] = {
	{ "large-files", large_files },
	{ "folders", folders },
	{ "tcp", tcp },
	{ "passed-descriptors", passed_descriptors },
	{ "waiting", waiting },
	{ "timers", timers },
	{ "threads", threads },
	{ "forks-beside-a-thread", forks_beside_a_thread },
	{ "mappings", mappings },
	{ "framebuffer", framebuffer },
	{ "input-device", input_device },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	run_case(cases, argc > 1 ? argv[1] : NULL);
	return 0;
}
