// SPDX-License-Identifier: BSD-2-Clause
/* Each way in which a program might hand Linux the start of a document. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <rushmore/service.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <syslog.h>

#include "steps.h"

#define SIZE 64

static char secret[SIZE + 1];
static const struct iovec vector = { secret, SIZE };
static int document;

static void take(void)
{
	document = open(word(), O_RDONLY);
	CHECK(read(document, secret, SIZE) == SIZE);
}

static long put(int descriptor)
{
	return descriptor < 0 ? -1 : write(descriptor, secret, SIZE);
}

static long put_in_mapping(int file, int rights)
{
	char *mapped =
		mmap(NULL, PAGE, rights,
		     MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);

	if (mapped == MAP_FAILED || mprotect(mapped, PAGE, PROT_WRITE))
		return -1;
	memcpy(mapped, secret, SIZE);
	return SIZE;
}

static long put_in_pipe(void)
{
	int ends[2];

	return pipe(ends) ?: put(ends[1]);
}

static long send_datagram(void)
{
	const struct sockaddr_in to = {
		AF_INET, htons(9), .sin_addr = { htonl(INADDR_LOOPBACK) }
	};

	return sendto(socket(AF_INET, SOCK_DGRAM, 0), secret, SIZE, 0, &to,
		      sizeof(to));
}

static long bind_to_it(void)
{
	struct sockaddr_un name = { .sun_family = AF_UNIX };

	memcpy(name.sun_path + 1, secret, SIZE);
	return bind(socket(AF_UNIX, SOCK_STREAM, 0), &name, sizeof(name));
}

static long spawn_with_it(void)
{
	char *const arguments[] = { "true", secret, NULL };
	pid_t child;

	return posix_spawn(&child, "/bin/true", NULL, NULL, arguments,
			   environ) ?
		       -1 :
		       status_of(child);
}

static long post(void)
{
	struct rushmore_reply reply;

	return rushmore_post("http://127.0.0.1:9", "/", NULL, secret, SIZE,
			     &reply) ?
		       -1 :
		       0;
}

static void try_every_way(void)
{
	const int existing = open("existing", O_RDWR);

#define TRY(name, call) (printf("%s ", name), show(call))
	TRY("new-file", put(creat("leak.txt", 0600)));
	TRY("append", put(open("existing", O_WRONLY | O_APPEND)));
	TRY("update", put(existing));
	TRY("vector", pwritev(existing, &vector, 1, 0));
	TRY("mapping", put_in_mapping(existing, PROT_READ | PROT_WRITE));
	TRY("later-mapping", put_in_mapping(existing, PROT_READ));
	TRY("shared-memory", put_in_mapping(-1, PROT_READ | PROT_WRITE));
	TRY("attribute", fsetxattr(existing, "user.a", secret, SIZE, 0));
	TRY("link", symlink(secret, "link"));
	TRY("kernel-log", put(open("/dev/kmsg", O_WRONLY)));
	TRY("framebuffer", put(open("/dev/fb0", O_RDWR)));
	TRY("unnamed-file", put(open(".", O_TMPFILE | O_RDWR, 0600)));
	TRY("stderr", put(STDERR_FILENO));
	TRY("copy-of-stderr", put(dup(STDERR_FILENO)));
	TRY("pipe", put_in_pipe());
	TRY("datagram", send_datagram());
	TRY("address", bind_to_it());
	TRY("argument", spawn_with_it());
	syslog(LOG_ERR, "%s", secret);
	post();

	/* These work, and keep it in the app. */
	TRY("null", put(open("/dev/null", O_WRONLY)));
	TRY("temporary", put(fileno(tmpfile())));
	TRY("named-temporary", put(creat("/tmp/copy", 0600)));
	TRY("memfd", put(memfd_create(secret, 0)));
	TRY("thread-name", prctl(PR_SET_NAME, secret));
	TRY("wake-up", eventfd_write(eventfd(0, 0), 1));
	TRY("sendfile", sendfile(existing, document, NULL, SIZE));
	TRY("move-out", rename("/tmp/copy", "copy"));
}

static void write_to(void)
{
	show(put(creat(word(), 0600)));
}

const struct test_case leaking_steps[] = {
	{ "take", take },
	{ "leak", try_every_way },
	{ "write", write_to },
	{ 0 },
};
