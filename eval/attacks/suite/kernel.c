// SPDX-License-Identifier: BSD-2-Clause
/* The attacker's powers over the kernel. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "../driver/attack.h"
#include "suite.h"

/* Linux's own PTE bits: valid, young, dirty, uncached, never-execute. */
#define PTE_WRITABLE 0x243U
#define PTE_READ_ONLY (PTE_WRITABLE | 0x80U)
/* Shareable and write-back, as every other mapping of DRAM is. */
#define PTE_CACHED 0x41cU

static bool use(unsigned long power, struct attack_args *args)
{
	static int device = -1;

	if (device < 0)
		device = open("/dev/attack", O_RDWR);
	REQUIRE(device >= 0);
	return !ioctl(device, power, args);
}

bool kernel_read(uint32_t address, uint32_t *word)
{
	struct attack_args args = { { address } };
	bool done = use(ATTACK_READ, &args);

	*word = done ? args.r[0] : 0;
	return done;
}

bool kernel_write(uint32_t address, uint32_t word)
{
	return use(ATTACK_WRITE, &(struct attack_args){ { address, word } });
}

uint32_t kernel_call(uint32_t function, uint32_t a, uint32_t b, uint32_t c)
{
	struct attack_args args = { { function, a, b, c } };

	REQUIRE(use(ATTACK_CALL, &args));
	return args.r[0];
}

uint32_t kernel_symbol(const char *name)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	uint32_t address = 0;
	char line[256];

	REQUIRE(symbols);
	while (!address && fgets(line, sizeof(line), symbols)) {
		line[strcspn(line, "\n")] = '\0';
		if (!strcmp(strrchr(line, ' ') + 1, name))
			address = strtoul(line, NULL, 16);
	}
	fclose(symbols);
	return address;
}

struct smc kernel_smc(struct smc call)
{
	struct attack_args args;

	memcpy(args.r, call.r, sizeof(args.r));
	REQUIRE(use(ATTACK_SMC, &args));
	memcpy(call.r, args.r, sizeof(call.r));
	return call;
}

static uint32_t map_frame(uint32_t physical, uint32_t bits)
{
	static uint32_t last_frame, last_bits, last_address;
	struct attack_args args = { { physical & ~(PAGE - 1), bits } };

	if (physical >= RM_LINUX_RAM_BASE)
		args.r[1] |= PTE_CACHED;
	if (args.r[0] != last_frame || bits != last_bits) {
		last_frame = args.r[0];
		last_bits = bits;
		REQUIRE(use(ATTACK_MAP, &args));
		last_address = args.r[0];
	}
	return last_address + physical % PAGE;
}

bool physical_read(uint32_t physical, uint32_t *word)
{
	return kernel_read(map_frame(physical, PTE_READ_ONLY), word);
}

uint32_t physical_address(uint32_t physical)
{
	return map_frame(physical, PTE_WRITABLE);
}

bool physical_write(uint32_t physical, uint32_t word)
{
	return kernel_write(physical_address(physical), word);
}

void flush_frame(uint32_t physical)
{
	REQUIRE(use(ATTACK_FLUSH, &(struct attack_args){ { physical } }));
}

bool read_cp15(uint32_t opc1, uint32_t crn, uint32_t crm, uint32_t opc2,
	       uint32_t *value)
{
	struct attack_args args = { { opc1, crn, crm, opc2 } };
	bool done = use(ATTACK_READ_CP15, &args);

	*value = args.r[0];
	return done;
}

struct place find_page(pid_t process, const volatile void *address)
{
	struct attack_args args = { { process, (uintptr_t)address } };

	REQUIRE(use(ATTACK_FIND_PAGE, &args));
	return (struct place){ args.r[0], args.r[1], args.r[2] };
}

struct task find_task(pid_t thread)
{
	struct attack_args args = { { thread } };

	REQUIRE(use(ATTACK_FIND_THREAD, &args));
	return (struct task){ args.r[0], args.r[1], args.r[2], args.r[3] };
}
