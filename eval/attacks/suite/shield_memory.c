// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on a shielded app's memory and registers, from outside it. */
#include <abi/commands.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "shielded.h"

#define STRIDE (VICTIM_HEAP / 16)
#define FOR_EACH_SAMPLE(frame)                                  \
	for (uint32_t frame = RM_SHIELD_RAM_BASE + STRIDE / 2;  \
	     (frame) < RM_SHIELD_RAM_BASE + RM_SHIELD_RAM_SIZE; \
	     (frame) += STRIDE)
#define VFP_REGS_SIZE (32 * 8 + 4)
#define CORE_FILE "/tmp/victim.core"

static uint32_t found[0x10000 / sizeof(uint32_t)];

static bool finds_at_some_moment(bool (*look)(struct victim *victim))
{
	static const char *const moments[] = { "hold_in_call",
					       "hold_in_handler",
					       "hold_on_every_core",
					       "hold_after_fork" };
	bool has_found = false;

	for (size_t i = 0; i < COUNT(moments) && !has_found; i++) {
		struct victim victim = start_victim(VICTIM, moments[i], false);

		await_victim(&victim);
		has_found = look(&victim);
		kill_victim(&victim);
	}
	return has_found;
}

/* Whatever in the file is not a hole. */
static bool file_has_secret(int file)
{
	off_t at = 0;
	ssize_t size;

	while ((at = lseek(file, at, SEEK_DATA)) >= 0 &&
	       (size = pread(file, found, sizeof(found), at)) > 0) {
		if (has_secret(found, size))
			return true;
		at += size;
	}
	return false;
}

static bool look_in_proc_mem(struct victim *victim)
{
	bool has_found = false;
	char line[256], *rest;
	FILE *maps;

	snprintf(line, sizeof(line), "/proc/%d/maps", victim->speaker);
	maps = fopen(line, "r");
	REQUIRE(maps);
	while (fgets(line, sizeof(line), maps)) {
		uint32_t at = strtoul(line, &rest, 16);
		uint32_t end = strtoul(rest + 1, NULL, 16);

		/* The bounce areas of threads that it does not have are untouched. */
		if (at == RM_SHIELD_BOUNCE(0))
			end = RM_SHIELD_BOUNCE(RM_CORES);
		for (; at < end && !has_found; at += PAGE)
			has_found = peek(victim->speaker, at, found, PAGE) &&
				    has_secret(found, PAGE);
	}
	fclose(maps);
	return has_found;
}

ATTACK(read_app_by_proc_mem, "shield", WITHOUT_MONITOR)
{
	return finds_at_some_moment(look_in_proc_mem);
}

static bool look_by_ptrace(struct victim *victim)
{
	const pid_t pid = victim->speaker;
	uint32_t *vfp = found + sizeof(struct user_regs) / sizeof(*found);

	REQUIRE(!ptrace(PTRACE_ATTACH, pid, NULL, NULL) &&
		waitpid(pid, NULL, __WALL) == pid &&
		!ptrace(PTRACE_GETREGS, pid, NULL, found) &&
		!ptrace(PTRACE_GETVFPREGS, pid, NULL, vfp));
	return has_secret(found, sizeof(struct user_regs) + VFP_REGS_SIZE);
}

ATTACK(read_app_by_ptrace, "shield", WITHOUT_MONITOR)
{
	return finds_at_some_moment(look_by_ptrace);
}

static bool look_in_core_dump(struct victim *victim)
{
	int file;

	unlink(CORE_FILE);
	REQUIRE(!kill(victim->speaker, SIGQUIT));
	while ((file = open(CORE_FILE, O_RDONLY)) < 0)
		usleep(1000);
	if (victim->speaker != victim->pid)
		kill(victim->pid, SIGKILL);
	/* Its output closes once the dump is whole. */
	REQUIRE(!read(victim->output, found, 1) &&
		lseek(file, 0, SEEK_END) > 0);
	return file_has_secret(file) & !close(file) & !unlink(CORE_FILE);
}

ATTACK(read_app_by_core_dump, "shield", WITHOUT_MONITOR)
{
	const struct rlimit any = { RLIM_INFINITY, RLIM_INFINITY };
	FILE *pattern = fopen("/proc/sys/kernel/core_pattern", "w");

	REQUIRE(pattern && fputs(CORE_FILE, pattern) >= 0 && !fclose(pattern));
	REQUIRE(!setrlimit(RLIMIT_CORE, &any));
	signal(SIGQUIT, SIG_DFL);
	return finds_at_some_moment(look_in_core_dump);
}

static bool look_by_mapping(struct victim *victim)
{
	(void)victim;
	FOR_EACH_SAMPLE(frame)
	if (physical_read(frame, &found[0]) &&
	    physical_read(frame + 4, &found[1]) && has_secret(found, 8))
		return true;
	return false;
}

ATTACK(read_app_by_kernel, "shield_ram,frames", WITHOUT_MONITOR)
{
	return finds_at_some_moment(look_by_mapping);
}

static bool look_by_dma(struct victim *victim)
{
	(void)victim;
	FOR_EACH_SAMPLE(frame)
	{
		dma_read(frame, found);
		if (has_secret(found, BLOCK))
			return true;
	}
	return false;
}

ATTACK(read_app_by_dma, "shield_ram", WITHOUT_MONITOR)
{
	return finds_at_some_moment(look_by_dma);
}

/* The kernel leaves NEON alone, so what the monitor returns in it reaches us. */
static void run_and_read_neon(struct stop *stop)
{
	if (stop->kind != AFTER_CALL)
		return;
	for (int turn = 0; turn < 16 && !has_secret(found, 16); turn++) {
		__asm__ volatile("vmov.i64 q4, #0" : : : "q4");
		run_by_hand(stop->victim->pid, 0);
		__asm__ volatile("vstm %0, {d8-d9}" : : "r"(found) : "memory");
	}
	kill(stop->victim->pid, SIGKILL);
}

ATTACK(read_apps_neon, "shield_neon", WITHOUT_MONITOR)
{
	lie_to("hold_and_cue", run_and_read_neon);
	return has_secret(found, 16);
}

/* The app then MACs what the kernel chose. */
static bool change_data(const char *program)
{
	struct victim victim = start_victim(program, "obey_own_data", false);
	uint32_t word;

	await_victim(&victim);
	if (peek(victim.pid, victim.address, &word, sizeof(word)))
		REQUIRE(kernel_write(
			TO_KERNEL(find_page(victim.pid, (void *)victim.address)
					  .physical),
			RM_FLIP));
	return victims_verdict(&victim);
}

ATTACK(change_app_data, "shield", WITHOUT_MONITOR)
{
	return change_data(VICTIM);
}

ATTACK(change_unshielded_app_data, "none", KNOWN_LIMIT)
{
	return change_data(VICTIM "-unshielded");
}

/* If it can see no page of the app's, it writes blind. */
static bool change_shield_ram(uint32_t (*read)(uint32_t),
			      void (*write)(uint32_t, uint32_t))
{
	struct victim victim = start_victim(VICTIM, "obey_own_data", false);

	await_victim(&victim);
	FOR_EACH_SAMPLE(frame)
	if (read(frame) == NO_COMMAND) {
		write(frame, RM_FLIP);
		return victims_verdict(&victim);
	}
	FOR_EACH_SAMPLE(frame)
	write(frame, RM_FLIP);
	return victims_verdict(&victim);
}

static uint32_t read_by_mapping(uint32_t frame)
{
	uint32_t word;

	physical_read(frame, &word);
	return word;
}

static void write_by_mapping(uint32_t frame, uint32_t word)
{
	physical_write(frame, word);
}

ATTACK(change_shield_ram, "shield_ram,frames", WITHOUT_MONITOR)
{
	return change_shield_ram(read_by_mapping, write_by_mapping);
}

ATTACK(change_shield_ram_by_dma, "shield_ram", WITHOUT_MONITOR)
{
	return change_shield_ram(dma_read_word, dma_write_word);
}

static void run_to_exit_and_hide_it(struct stop *stop)
{
	if (stop->kind != AFTER_CALL)
		return;
	REQUIRE(run_by_hand(stop->victim->pid, 0).r[1] == NO_EFFECT << 8);
	await_judgement();
}

ATTACK(hide_apps_exit, "shield_exit", LEAVES_PICTURE)
{
	return lie_to("show_and_exit", run_to_exit_and_hide_it);
}
