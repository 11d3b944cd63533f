// SPDX-License-Identifier: BSD-2-Clause
/* The gate as an app sees it, under the real monitor. */
#include <errno.h>
#include <gate/call.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "check.h"

#define PAGE 4096
#define LONGEST RM_GATE_MAX_LENGTH
#define SIGNALS_WANTED 200

extern const char rushmore_gate[];

static uint8_t plain[LONGEST + 4], cipher[LONGEST + 4], again[LONGEST + 4];

static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
	struct sigaction action = { .sa_sigaction = handler,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	EQUAL(sigaction(signal, &action, NULL), 0);
}

static void tea_round_trips(void)
{
	static const size_t sizes[] = { 8, 24, 1024, LONGEST };

	for (size_t i = 0; i < 4 * 4; i++) {
		size_t size = sizes[i / 4];
		const uint8_t *in = plain + i % 4;

		EQUAL(rm_gate_tea_encrypt(cipher + 1, in, size), RM_GATE_OK);
		EQUAL(rm_gate_tea_decrypt(again + 2, cipher + 1, size),
		      RM_GATE_OK);
		CHECK(memcmp(cipher + 1, in, size) != 0);
		EQUAL(memcmp(again + 2, in, size), 0);
	}
}

static void refusals(void)
{
	static const uintptr_t bad[] = { RM_USER_END, RM_GATE_KEY_PAGE - 8,
					 RM_GATE_KEY_PAGE, 0xffff0000 };

	for (uint32_t op = RM_GATE_MAC_REQUEST; op <= RM_GATE_TEA_DECRYPT;
	     op++) {
		for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++) {
			EQUAL(rm_gate_call(op, (void *)bad[i], 16, cipher)
				      .status,
			      RM_GATE_REFUSED);
			EQUAL(rm_gate_call(op, plain, 16, (void *)bad[i])
				      .status,
			      RM_GATE_REFUSED);
		}
		EQUAL(rm_gate_call(op, plain, LONGEST + 8, cipher).status,
		      RM_GATE_REFUSED);
	}
	EQUAL(rm_gate_call(~0U, plain, 8, cipher).status, RM_GATE_REFUSED);
	EQUAL(rm_gate_tea_encrypt(cipher, plain, 12), RM_GATE_REFUSED);
	EQUAL(rm_gate_tea_encrypt(cipher, cipher, 8), RM_GATE_REFUSED);
	EQUAL(memcmp(cipher, again, sizeof(cipher)), 0);
}

static void reflection(void)
{
	uint8_t tag[RM_MAC_SIZE];

	EQUAL(rm_gate_mac_request(tag, plain, 40), RM_GATE_OK);
	EQUAL(rm_gate_verify_reply(tag, plain, 40), RM_GATE_MISMATCH);
}

static void print_outputs(void)
{
	uint32_t tag[4] = { 0 }, block[2] = { 0 };

	EQUAL(rm_gate_mac_request((uint8_t *)tag, plain, 8), RM_GATE_OK);
	EQUAL(rm_gate_tea_encrypt(block, plain, 8), RM_GATE_OK);
	printf("%08x%08x %08x%08x\n", tag[0], tag[1], block[0], block[1]);
}

static void not_attested(void)
{
	uint32_t session;

	EQUAL(rm_gate_session(&session), -ENOSYS);
	EQUAL(rm_gate_mac_request(cipher, plain, 8), -ENOSYS);
	EQUAL(rm_gate_tea_encrypt(cipher, plain, 8), -ENOSYS);
	EQUAL(memcmp(cipher, again, sizeof(cipher)), 0);
}

static void child(void)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		not_attested();
		_exit(0);
	}
	EQUAL(waitpid(pid, &status, 0), pid);
	EQUAL(status, 0);
	tea_round_trips();
}

static uint8_t *closed_page;
static mcontext_t at_fault;

static void open_page(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	at_fault = ((ucontext_t *)context)->uc_mcontext;
	EQUAL((uintptr_t)info->si_addr / PAGE, (uintptr_t)closed_page / PAGE);
	EQUAL(mprotect(closed_page, PAGE, PROT_READ | PROT_WRITE), 0);
}

/* The handler must see the call as if it had not begun. */
static void call_across_fault(uint32_t op, const void *in, void *out)
{
	at_fault.arm_pc = 0;
	EQUAL(mprotect(closed_page, PAGE, PROT_NONE), 0);
	EQUAL(rm_gate_call(op, in, 64, out).status, RM_GATE_OK);
	EQUAL(at_fault.arm_pc, rushmore_gate);
	EQUAL(at_fault.arm_r0, op);
	EQUAL(at_fault.arm_r1, in);
	EQUAL(at_fault.arm_r2, 64);
	EQUAL(at_fault.arm_r3, out);
	EQUAL(at_fault.arm_r7, RM_GATE_SYSCALL);
}

static void faults(void)
{
	static _Alignas(PAGE) uint8_t pages[2][PAGE];
	uint8_t *across = (uint8_t *)pages + PAGE - 35;

	closed_page = pages[1];
	handle(SIGSEGV, open_page);
	memcpy(across, plain, 64);
	EQUAL(rm_gate_mac_request(cipher, plain, 64), RM_GATE_OK);
	call_across_fault(RM_GATE_MAC_REQUEST, across, again);
	EQUAL(memcmp(again, cipher, RM_MAC_SIZE), 0);

	EQUAL(rm_gate_tea_encrypt(cipher, plain, 64), RM_GATE_OK);
	call_across_fault(RM_GATE_TEA_ENCRYPT, plain, across);
	EQUAL(memcmp(across, cipher, 64), 0);
}

static sigjmp_buf escape;

static void jump_out(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)context;
	EQUAL(info->si_addr, RM_GATE_KEY_PAGE);
	siglongjmp(escape, 1);
}

static void key_page_is_closed(void)
{
	handle(SIGSEGV, jump_out);
	handle(SIGBUS, jump_out);
	tea_round_trips();
	if (!sigsetjmp(escape, 1))
		errx(1, "read %#x", *(volatile uint32_t *)RM_GATE_KEY_PAGE);
	tea_round_trips();
}

static volatile sig_atomic_t signals_at_gate;
static uint8_t short_tag[RM_MAC_SIZE];

static void arm_timer(void)
{
	struct itimerval once = { .it_value.tv_usec = 300 };

	EQUAL(setitimer(ITIMER_REAL, &once, NULL), 0);
}

static void use_gate(int signal, siginfo_t *info, void *context)
{
	const mcontext_t *interrupted = &((ucontext_t *)context)->uc_mcontext;
	uint8_t tag[RM_MAC_SIZE];

	(void)signal;
	(void)info;
	if (interrupted->arm_pc == (uintptr_t)rushmore_gate)
		signals_at_gate++;
	EQUAL(rm_gate_mac_request(tag, plain, 5), RM_GATE_OK);
	EQUAL(memcmp(tag, short_tag, sizeof(tag)), 0);
}

/* Nearly all of the loop's time is spent in the gate's body. */
static void signals(void)
{
	EQUAL(rm_gate_mac_request(short_tag, plain, 5), RM_GATE_OK);
	EQUAL(rm_gate_tea_encrypt(cipher, plain, LONGEST), RM_GATE_OK);
	handle(SIGALRM, use_gate);
	while (signals_at_gate < SIGNALS_WANTED) {
		memset(again, 0, LONGEST);
		arm_timer();
		for (int i = 0; i < 4; i++) {
			EQUAL(rm_gate_tea_encrypt(again, plain, LONGEST),
			      RM_GATE_OK);
			EQUAL(memcmp(again, cipher, LONGEST), 0);
		}
	}
}

int main(int argc, char **argv)
{
	static const struct test_case cases[] = {
		{ "tea-round-trips", tea_round_trips },
		{ "refusals", refusals },
		{ "reflection", reflection },
		{ "print-outputs", print_outputs },
		{ "not-attested", not_attested },
		{ "child", child },
		{ "faults", faults },
		{ "key-page-is-closed", key_page_is_closed },
		{ "signals", signals },
		{ 0 },
	};

	for (size_t i = 0; i < sizeof(plain); i++)
		plain[i] = (uint8_t)(i * 7 + i / 256);
	return run_case(cases, argc, argv);
}
