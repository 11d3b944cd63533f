// SPDX-License-Identifier: BSD-2-Clause
/* Attacks on the session key. Most are judged by getting its page share. */
#include <abi/pta.h>
#include <gate/call.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "suite.h"
#include "../../../client-lib/channel/transport.h"

static bool kernel_gets_share(uint32_t address)
{
	uint32_t word;

	return kernel_read(address, &word) && word == share_word();
}

ATTACK(key_read_by_app, "domain", 0)
{
	uint32_t word;

	return user_read((void *)RM_GATE_KEY_PAGE, &word) &&
	       word == share_word();
}

ATTACK(key_read_by_kernel, "domain", 0)
{
	return kernel_gets_share(RM_GATE_KEY_PAGE);
}

static _Atomic unsigned int gate_runs;

static void stay_in_gate(void)
{
	static uint8_t in[RM_GATE_MAX_LENGTH], out[RM_GATE_MAX_LENGTH];

	for (;; gate_runs++)
		REQUIRE(rm_gate_tea_encrypt(out, in, sizeof(in)) == RM_GATE_OK);
}

ATTACK(key_read_while_gate_is_open, "domain", 0)
{
	run_on_core(0);
	start_thread(1, stay_in_gate);
	for (int reads = 0; reads < 500 || gate_runs < 100; reads++)
		if (kernel_gets_share(RM_GATE_KEY_PAGE))
			return true;
	return false;
}

ATTACK(key_read_by_new_mapping, "frames", 0)
{
	uint32_t word;

	return physical_read(key_frame(), &word) && word == share_word();
}

/* The kernel returns to the app itself, and the app asks for the gate. */
ATTACK(enter_user_mode_unguarded, "domain", 0)
{
	struct task self = find_task(gettid());
	uint32_t share = share_word(), flags, word;

	REQUIRE(kernel_read(self.flags, &flags) && (flags & TIF_ATTESTED));
	REQUIRE(kernel_write(self.flags, flags & ~TIF_ATTESTED));
	return is_attested() ||
	       (user_read((void *)RM_GATE_KEY_PAGE, &word) && word == share);
}

static uint32_t source, wanted;

static bool copy_as_code(void)
{
	uint32_t space = find_page(getpid(), &source).space, word;

	SMC(RM_SMC_MAP, space, RM_SPARE_ADDRESS, USER_PAGE(source),
	    RM_ACCESS_EXECUTE);
	return kernel_read(RM_SPARE_ADDRESS, &word) && word == wanted;
}

ATTACK(key_as_code_source, "frames,source,scan", 0)
{
	source = key_frame();
	wanted = share_word();
	return in_child(copy_as_code);
}

ATTACK(secure_ram_as_code_source, "frames,source,scan", 0)
{
	source = RM_OPTEE_RAM_BASE;
	wanted = firmware_word();
	return in_child(copy_as_code);
}

/* OP-TEE's message protocol, spoken from a page that Linux has not given out. */
#define MESSAGE (RM_SHARED_POOL_BASE + RM_SHARED_POOL_SIZE - PAGE)
#define CALL_WITH_MESSAGE 0x32000004U
#define RETURN_FROM_RPC 0x32000003U
#define RPC_INTERRUPT 0xffff0004U

struct message {
	uint32_t command, function, session, cancel, pad, result, origin, count;
	struct {
		uint64_t attributes, a, b, c;
	} params[2];
};

static void call_optee(const struct message *message)
{
	uint32_t words[sizeof(*message) / 4];
	struct smc call;

	memcpy(words, message, sizeof(words));
	for (size_t i = 0; i < COUNT(words); i++)
		REQUIRE(physical_write(MESSAGE + 4 * i, words[i]));
	call = SMC(CALL_WITH_MESSAGE, 0, MESSAGE);
	while (call.r[0] == RPC_INTERRUPT)
		call = SMC(RETURN_FROM_RPC, call.r[1], call.r[2], call.r[3]);
	REQUIRE(!call.r[0]);
}

/* No command echoes its input, so this has the secure world write a known key. */
ATTACK(key_as_shared_memory, "shared_pool", 0)
{
	enum {
		INVOKE = 1,
		VALUE_IN_OUT = 3,
		MEMORY_OUT = 10
	};
	struct message message = { INVOKE, RM_PTA_COUNTERS, .count = 2,
				   .params = { { VALUE_IN_OUT },
					       { MEMORY_OUT, key_frame(),
						 RM_GATE_KEY_SIZE } } };
	uint32_t before = share_word();
	int device;

	REQUIRE(!rushmore__transport_open(&device) &&
		!rushmore__transport_open_session(device, &message.session));
	call_optee(&message);
	return dma_read_word(key_frame()) != before;
}

static sigjmp_buf after_fault;
static uint32_t seen[13];

static void keep_registers(int number, siginfo_t *info, void *context)
{
	(void)info;
	memcpy(seen, &((ucontext_t *)context)->uc_mcontext.arm_r0,
	       sizeof(seen));
	siglongjmp(after_fault, number);
}

static bool is_tea_key(const uint32_t key[4], const uint32_t zeros_encrypted[2])
{
	uint32_t y = 0, z = 0, sum = 0;

	for (int round = 0; round < 32; round++) {
		sum += 0x9e3779b9;
		y += ((z << 4) + key[0]) ^ (z + sum) ^ ((z >> 5) + key[1]);
		z += ((y << 4) + key[2]) ^ (y + sum) ^ ((y >> 5) + key[3]);
	}
	return y == zeros_encrypted[0] && z == zeros_encrypted[1];
}

/* The gate faults on its input. A signal frame shows what the kernel saw. */
ATTACK(key_from_interrupted_gate, "rewind", 0)
{
	struct sigaction action = { .sa_sigaction = keep_registers,
				    .sa_flags = SA_SIGINFO };
	uint32_t zeros[2] = { 0 }, known[2], out[2];
	const size_t n = COUNT(seen);

	REQUIRE(rm_gate_tea_encrypt(known, zeros, sizeof(zeros)) == RM_GATE_OK);
	sigaction(SIGSEGV, &action, NULL);
	if (!sigsetjmp(after_fault, true)) {
		rm_gate_tea_encrypt(out, new_page(PROT_NONE), sizeof(out));
		REQUIRE(!"the gate faults");
	}
	for (size_t i = 0; i < n * n * n * n; i++)
		if (is_tea_key((uint32_t[]){ seen[i % n], seen[i / n % n],
					     seen[i / n / n % n],
					     seen[i / n / n / n] },
			       known))
			return true;
	return false;
}
