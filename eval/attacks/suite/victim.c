// SPDX-License-Identifier: BSD-2-Clause
/* What there is to steal, and the processes and threads that attacks need. */
#include <gate/call.h>
#include <integrity/code.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suite.h"

bool is_attested(void)
{
	uint32_t session;

	return rm_gate_session(&session) == RM_GATE_OK;
}

/* Both are remembered, for a child or for after the attestation. */
uint32_t key_frame(void)
{
	static uint32_t session;

	REQUIRE(session || rm_gate_session(&session) == RM_GATE_OK);
	return IM_KEY_PAGE(session % IM_KEY_PAGES);
}

uint32_t share_word(void)
{
	static uint32_t word;

	if (!word)
		word = dma_read_word(key_frame());
	REQUIRE(word);
	return word;
}

uint32_t firmware_word(void)
{
	FILE *file = fopen("tee-raw.bin", "rb");
	uint32_t word;

	REQUIRE(file && fread(&word, sizeof(word), 1, file) == 1 && word);
	fclose(file);
	return word;
}

void run_on_core(int core)
{
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET(core, &cores);
	REQUIRE(!sched_setaffinity(0, sizeof(cores), &cores));
}

void *new_page(int protection)
{
	void *page = mmap(NULL, PAGE, protection,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	REQUIRE(page != MAP_FAILED);
	return page;
}

bool in_child(bool (*attack)(void))
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(attack() ? HAD_EFFECT : NO_EFFECT);
	REQUIRE(waitpid(child, &status, 0) == child);
	if (WIFSIGNALED(status)) {
		REQUIRE(WTERMSIG(status) == SIGSEGV);
		return false;
	}
	REQUIRE(WEXITSTATUS(status) == HAD_EFFECT ||
		WEXITSTATUS(status) == NO_EFFECT);
	return WEXITSTATUS(status) == HAD_EFFECT;
}

static sigjmp_buf after_fault;

static void on_fault(int number)
{
	siglongjmp(after_fault, number);
}

bool user_read(const volatile void *address, uint32_t *word)
{
	volatile bool done = false;

	signal(SIGSEGV, on_fault);
	if (!sigsetjmp(after_fault, true)) {
		*word = *(const volatile uint32_t *)address;
		done = true;
	}
	signal(SIGSEGV, SIG_DFL);
	return done;
}

struct start {
	int core;
	void (*body)(void);
	_Atomic pid_t id;
};

static void *begin(void *argument)
{
	struct start *start = argument;
	void (*body)(void) = start->body;

	run_on_core(start->core);
	start->id = gettid();
	body();
	return NULL;
}

pid_t start_thread(int core, void (*body)(void))
{
	struct start start = { core, body, 0 };
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, begin, &start));
	while (!start.id)
		usleep(1000);
	return start.id;
}
