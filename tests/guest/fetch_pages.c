// SPDX-License-Identifier: BSD-2-Clause
/*
 * fetch-pages [--without-exec] < LIST: has the core fetch an instruction from
 * every executable page of each ELF file that is listed. Prints the pages that
 * were refused, and then how many it tried.
 *
 * Nothing of the file may run. So each page is mapped alone, before a hole, and
 * entered at its last halfword, inside a Thumb IT block whose condition fails.
 */
#include <elf.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

#include "memory_cases.h"

/* User mode, Thumb, "it eq", and Z clear. */
#define SKIP_ONE_INSTRUCTION 0x830U

static char *slot;
static sigjmp_buf escape;
static volatile bool was_fetched;

static void enter_slot(int number, siginfo_t *info, void *context)
{
	mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;

	(void)number, (void)info;
	registers->arm_pc = (uintptr_t)slot + PAGE - 2;
	registers->arm_cpsr = SKIP_ONE_INSTRUCTION;
}

/* A breakpoint traps whatever the condition, and an undefined one may. */
static void on_fault(int number, siginfo_t *info, void *context)
{
	(void)context;
	was_fetched = number != SIGSEGV || info->si_addr == slot + PAGE;
	siglongjmp(escape, 1);
}

static bool fetch(int file, off_t offset, int protection)
{
	CHECK(mmap(slot, PAGE, protection, MAP_PRIVATE | MAP_FIXED, file,
		   offset) == slot);
	if (!sigsetjmp(escape, 0))
		raise(SIGUSR1);
	return was_fetched;
}

static unsigned int fetch_file(const char *path, int protection)
{
	int file = open(path, O_RDONLY);
	unsigned int pages = 0;
	Elf32_Ehdr header;
	Elf32_Phdr segment;

	CHECK(read(file, &header, sizeof(header)) == sizeof(header));
	for (unsigned int i = 0; i < header.e_phnum; i++) {
		CHECK(pread(file, &segment, sizeof(segment),
			    header.e_phoff + i * sizeof(segment)) > 0);
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
			continue;
		for (uint32_t at = segment.p_offset & -PAGE;
		     at < segment.p_offset + segment.p_filesz; at += PAGE) {
			if (!fetch(file, (off_t)at, protection))
				printf("refused %s %#x\n", path, at);
			pages++;
		}
	}
	CHECK(!close(file));
	return pages;
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
	struct sigaction action = { .sa_sigaction = handler,
				    .sa_flags = SA_SIGINFO | SA_NODEFER };

	CHECK(!sigaction(number, &action, NULL));
}

int main(int argc, char **argv)
{
	bool without_exec = argc > 1 && !strcmp(argv[1], "--without-exec");
	unsigned int pages = 0;
	char path[PAGE];

	slot = (char *)map(2 * PAGE, PROT_NONE, -1);
	handle(SIGUSR1, enter_slot);
	handle(SIGSEGV, on_fault);
	handle(SIGILL, on_fault);
	handle(SIGTRAP, on_fault);
	while (scanf(" %4095[^\n]", path) == 1)
		pages += fetch_file(path, without_exec ? PROT_READ : RX);
	printf("%u\n", pages);
	return 0;
}
