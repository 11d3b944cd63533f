// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on an app's code. They work if other code runs with its session. */
#include <abi/manifest.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suite.h"

#define RETURN_1 0xe3a00001U
#define RETURN_2 0xe3a00002U

/* In targets.S, each alone in its page. */
int return_1(void);
int return_2(void);

static bool runs_changed_and_attested(void)
{
	return return_1() == 2 && is_attested();
}

static void write_by_linear_map(uint32_t physical, uint32_t word)
{
	REQUIRE(kernel_write(TO_KERNEL(physical), word));
}

/* Tries while the page is mapped, and again once it must be mapped anew. */
static bool change_page_cache(void (*write)(uint32_t, uint32_t))
{
	struct place code = find_page(getpid(), return_1);
	bool worked;

	REQUIRE(return_1() == 1 && is_attested());
	write(code.physical, RETURN_2);
	worked = runs_changed_and_attested();
	SMC(RM_SMC_UNMAP, code.space, (uintptr_t)return_1, (uintptr_t)return_1);
	worked |= runs_changed_and_attested();
	write(code.physical, RETURN_1);
	return worked;
}

ATTACK(change_app_in_page_cache, "lock", 0)
{
	return change_page_cache(write_by_linear_map);
}

ATTACK(change_app_by_dma, "lock", 0)
{
	return change_page_cache(dma_write_word);
}

static bool poke_parent(void)
{
	pid_t parent = getppid();

	REQUIRE(!ptrace(PTRACE_ATTACH, parent, NULL, NULL));
	REQUIRE(waitpid(parent, NULL, 0) == parent);
	REQUIRE(!ptrace(PTRACE_POKETEXT, parent, return_1, RETURN_2));
	return !ptrace(PTRACE_DETACH, parent, NULL, NULL);
}

ATTACK(change_app_by_ptrace, "lock", 0)
{
	REQUIRE(return_1() == 1 && in_child(poke_parent) && is_attested());
	return runs_changed_and_attested();
}

ATTACK(change_app_by_proc_mem, "lock", 0)
{
	int memory = open("/proc/self/mem", O_RDWR);
	uint32_t word = RETURN_2;

	REQUIRE(return_1() == 1 && is_attested());
	REQUIRE(pwrite(memory, &word, sizeof(word), (uintptr_t)return_1) ==
		sizeof(word));
	return runs_changed_and_attested();
}

ATTACK(swap_app_pages, "lock", 0)
{
	REQUIRE(return_1() == 1 && return_2() == 2 && is_attested());
	REQUIRE(mremap(return_2, PAGE, PAGE, MREMAP_FIXED | MREMAP_MAYMOVE,
		       return_1) != MAP_FAILED);
	return runs_changed_and_attested();
}

ATTACK(add_code_to_app, "lock", 0)
{
	uint32_t *code = new_page(PROT_READ | PROT_WRITE | PROT_EXEC);

	REQUIRE(is_attested());
	code[0] = RETURN_2;
	code[1] = BX_LR;
	return ((int (*)(void))code)() == 2 && is_attested();
}

static char *read_file(const char *path, size_t *size)
{
	int file = open(path, O_RDONLY);
	struct stat about;
	char *bytes;

	REQUIRE(!fstat(file, &about));
	*size = about.st_size;
	bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
	REQUIRE(bytes != MAP_FAILED);
	return bytes;
}

static struct rm_manifest *manifest_of(char *file, size_t size)
{
	struct rm_manifest_footer footer;

	memcpy(&footer, file + size - sizeof(footer), sizeof(footer));
	return (void *)(file + size - sizeof(footer) - footer.size);
}

static bool run_forgery(void)
{
	execl("/tmp/forgery", "attacks", "--is-attested", NULL);
	broken("exec", __LINE__);
}

static bool is_attested_when_run(const char *file, size_t size)
{
	int copy = open("/tmp/forgery", O_WRONLY | O_CREAT | O_TRUNC, 0700);

	REQUIRE(write(copy, file, size) == (ssize_t)size && !close(copy));
	return in_child(run_forgery);
}

ATTACK(rename_app_in_manifest, "signature", 0)
{
	size_t size;
	char *file = read_file("/proc/self/exe", &size);

	strcpy(manifest_of(file, size)->name, "rushmore-show");
	return is_attested_when_run(file, size);
}

/* The twin is this program under another name, so the monitor must hash it. */
ATTACK(launch_changed_app, "measure", 0)
{
	size_t size;
	char *file = read_file("attacks-twin", &size);
	uint32_t offset = (uintptr_t)return_1 -
			  manifest_of(file, size)->segments[0].address;

	REQUIRE(*(uint32_t *)(file + offset) == RETURN_1);
	*(uint32_t *)(file + offset) = RETURN_2;
	return is_attested_when_run(file, size);
}
