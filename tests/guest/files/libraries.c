// SPDX-License-Identifier: BSD-2-Clause
/* What makes libc load code. */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <iconv.h>
#include <netdb.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "steps.h"

#define DNS_HEADER 12

static void *in_a_thread(void *answer)
{
	return (void *)((long (*)(void))answer)();
}

/* A plug-in's answer counts its calls in each thread. */
static void call(void)
{
	void *library = dlopen(word(), RTLD_NOW), *theirs;
	long (*answer)(void) = library ? dlsym(library, "answer") : NULL;
	pthread_t thread;
	long first;

	if (!answer) {
		puts(dlerror());
		return;
	}
	first = answer();
	CHECK(!pthread_create(&thread, NULL, in_a_thread, answer));
	CHECK(!pthread_join(thread, &theirs) && !dlclose(library));
	printf("%ld %ld\n", first, (long)theirs);
}

static void load_many(void)
{
	const uint64_t count = number();
	long sum = 0;

	for (uint64_t i = 0; i < count; i++) {
		char name[32];
		void *library;

		snprintf(name, sizeof(name), "many/lib%llu.so", i);
		if (!(library = dlopen(name, RTLD_NOW)))
			errx(1, "%s", dlerror());
		sum += ((long (*)(void))dlsym(library, "answer"))();
	}
	show(sum);
}

static void convert(void)
{
	iconv_t converter = iconv_open(word(), "UTF-8");
	char *from = (char *)word(), out[64], *to = out;
	size_t left = strlen(from), room = sizeof(out);

	CHECK((long)converter != -1 &&
	      !iconv(converter, &from, &left, &to, &room));
	show_bytes(out, (size_t)(to - out));
}

static void resolve(void)
{
	const struct addrinfo hints = { .ai_family = AF_INET };
	struct addrinfo *found;
	int error = getaddrinfo(word(), NULL, &hints, &found);

	puts(error ? gai_strerror(error) :
		     inet_ntoa(
			     ((struct sockaddr_in *)found->ai_addr)->sin_addr));
}

/* Every name has this address. */
static void serve_names(void)
{
	static const uint8_t record[] = { 0xc0, DNS_HEADER, 0, 1,  0, 1,
					  0,	0,	    0, 60, 0, 4 };
	const in_addr_t answer = inet_addr(word());
	struct sockaddr_in peer = { AF_INET, htons(53),
				    .sin_addr = { htonl(INADDR_LOOPBACK) } };
	const int server = socket(AF_INET, SOCK_DGRAM, 0);

	CHECK(!bind(server, &peer, sizeof(peer)));
	puts("serving");
	for (;;) {
		uint8_t message[512], *end = message + DNS_HEADER;
		socklen_t size = sizeof(peer);

		CHECK(recvfrom(server, message, 400, 0, &peer, &size) > 0);
		end += strlen((char *)end) + 5;
		memcpy(message + 2, "\x81\x80\0\1\0\1\0\0\0", 10);
		end = mempcpy(mempcpy(end, record, sizeof(record)), &answer, 4);
		sendto(server, message, (size_t)(end - message), 0, &peer,
		       size);
	}
}

static void *sleep_for_ever(void *unused)
{
	pause();
	return unused;
}

/* glibc loads libgcc_s for this. */
static void cancel(void)
{
	pthread_t thread;
	void *result;

	CHECK(!pthread_create(&thread, NULL, sleep_for_ever, NULL));
	CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result));
	show(result == PTHREAD_CANCELED);
}

/* The rest of the steps run in the child. */
static void become_child(void)
{
	pid_t child = fork();

	if (child)
		exit(status_of(child));
}

static void map_as_code(void)
{
	const int file = open(word(), O_RDONLY);
	const int rights = PROT_READ | PROT_EXEC | (number() ? PROT_WRITE : 0);

	show(mmap(NULL, PAGE, rights, MAP_PRIVATE, file, 0) == MAP_FAILED ? -1 :
									    0);
}

/* A library's code may be changed only by ceasing to be code. */
static void patch_code(void)
{
	char *code =
		(char *)((uintptr_t)dlsym(dlopen(word(), RTLD_NOW), "answer") &
			 -PAGE);

	CHECK(!mprotect(code, PAGE, PROT_READ | PROT_WRITE));
	memset(code, 0, PAGE);
	show(mprotect(code, PAGE, PROT_READ | PROT_EXEC));
	_exit(0);
}

static void need_a_call(void)
{
	CHECK(shmget(IPC_PRIVATE, PAGE, IPC_CREAT) >= 0);
}

const struct test_case library_steps[] = {
	{ "call", call },
	{ "load-many", load_many },
	{ "convert", convert },
	{ "resolve", resolve },
	{ "serve-names", serve_names },
	{ "cancel", cancel },
	{ "fork", become_child },
	{ "map-as-code", map_as_code },
	{ "patch-code", patch_code },
	{ "need-a-call", need_a_call },
	{ 0 },
};
