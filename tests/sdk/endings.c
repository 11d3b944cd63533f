// SPDX-License-Identifier: BSD-2-Clause
/*
 * Does one of the things that docs/writing-an-app.md warns of, and prints what
 * the library then says.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <iconv.h>
#include <pwd.h>
#include <rushmore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARM_BX_LR 0xe12fff1e
#define PAGE 4096

static void nothing(void)
{
}

static void load_library(void)
{
	if (!dlopen("libm.so.6", RTLD_NOW))
		errx(1, "%s", dlerror());
}

static void convert(void)
{
	if (iconv_open("UTF-8", "ISO-8859-1") == (iconv_t)-1)
		err(1, "iconv_open");
}

static void look_up_user(void)
{
	getpwnam("root");
}

static void jit(void)
{
	uint32_t *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*code = ARM_BX_LR;
	mprotect(code, PAGE, PROT_READ | PROT_EXEC);
	__builtin___clear_cache(code, code + 1);
	((void (*)(void))code)();
}

static void skip_instruction(int number, siginfo_t *info, void *context)
{
	((ucontext_t *)context)->uc_mcontext.arm_pc += 4;
}

static void edit_context(void)
{
	struct sigaction action = { .sa_sigaction = skip_instruction,
				    .sa_flags = SA_SIGINFO };

	sigaction(SIGILL, &action, NULL);
	__asm__ volatile("udf.w #5");
}

static void unaligned(void)
{
	static uint32_t words[3];

	__asm__ volatile("ldrd r2, r3, [%0]" ::"r"((char *)words + 1)
			 : "r2", "r3");
}

static void ignore(int number)
{
}

static void libc_handler(void)
{
	signal(SIGUSR1, ignore);
	raise(SIGUSR1);
}

static void no_restorer(void)
{
	uintptr_t action[5] = { (uintptr_t)ignore };

	syscall(SYS_rt_sigaction, SIGUSR1, action, NULL, 8);
	raise(SIGUSR1);
}

static void become_child(void)
{
	if (fork())
		_exit(wait(NULL) < 0);
}

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	{ "nothing", nothing },
	{ "dlopen", load_library },
	{ "iconv", convert },
	{ "nss", look_up_user },
	{ "jit", jit },
	{ "ucontext", edit_context },
	{ "unaligned", unaligned },
	{ "libc-handler", libc_handler },
	{ "no-restorer", no_restorer },
	{ "fork", become_child },
};

int main(int argc, char **argv)
{
	struct rushmore *rm;
	enum rushmore_status status = rushmore_connect(&rm);

	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		if (argc != 2 || strcmp(argv[1], cases[i].name))
			continue;
		cases[i].run();
		puts(rushmore_status_name(status ? status : rushmore_sync(rm)));
		return 0;
	}
	errx(2, "no such case");
}
