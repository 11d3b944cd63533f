/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What the monitor, the runtime and Linux agree on about a shielded process.
 * Its user mode runs in the secure world, on these addresses. Linux keeps a
 * shadow process, which makes its system calls. Assembly includes this.
 */
#ifndef ABI_SHIELD_H
#define ABI_SHIELD_H

#include <abi/mmu.h>

/* Secure pages: the app, its heap, its stacks and its private mappings. */
#define RM_SHIELD_PRIVATE_START 0x1000
#define RM_SHIELD_PRIVATE_END 0x4e000000

/* Up to RM_USER_END: what the shadow has at the same address. Never executable. */
#define RM_SHIELD_SHARED_START 0x50000000

/* Secure pages again, from here up to the key page. */
#define RM_SHIELD_RUNTIME 0x7f000000
#define RM_SHIELD_GATE (RM_SHIELD_RUNTIME + 0x400)
#define RM_SHIELD_START_PAGE 0x7f0ff000
#define RM_SHIELD_RUNTIME_DATA 0x7f100000
/* A block for each thread. Fork copies none of them. */
#define RM_SHIELD_BLOCKS 0x7f400000
#define RM_SHIELD_BLOCK_SIZE 0x8000

#define RM_SHIELD_SPACES 64
#define RM_SHIELD_THREADS 128
/* A thread's handle is its space's id, and below that its number. */
#define RM_SHIELD_NUMBER_BITS 8

/* Each thread's bounce area, which starts with its latest signal's siginfo_t. */
#define RM_SHIELD_BOUNCE_SIZE 0x100000
#define RM_SHIELD_BOUNCE(number) \
	(RM_SHIELD_SHARED_START + (number)*RM_SHIELD_BOUNCE_SIZE)

/* In the first of those: lines that say what the runtime refused, and a NUL. */
#define RM_SHIELD_NOTES (RM_SHIELD_SHARED_START + 0x800)
#define RM_SHIELD_NOTES_SIZE 0x800

/* For the library. A touch screen that spans the panel, whatever the app draws. */
#define RM_SHIELD_PANEL_TOUCHES "/dev/rushmore-touch"
/* With this flag, open() gives what Linux has at that path. */
#define RM_SHIELD_OPEN_AS_IT_IS 0x40000000
/* A system call. While r0 is not 0, this thread's writes to Linux are meant. */
#define RM_SHIELD_MEANT 0x0f07a2

/* Why RM_SMC_SHIELD_RUN came back. */
/* An interrupt is pending, or the thread has only to be run again. */
#define RM_SHIELD_INTERRUPT 0
/* r7: the call; r1 to r6: its arguments. clone() has the new thread in r6. */
#define RM_SHIELD_SYSCALL 1
/* r1: a shared page that is not mapped; r2: RM_ACCESS_WRITE or 0. */
#define RM_SHIELD_FAULT 2
/* It is wiped. r1: a wait status; r2: 0 or an enum rushmore_status; r3: where. */
#define RM_SHIELD_ENDED 3

/* A system call's result that means: run the handler, and then call again. */
#define RM_SHIELD_RESTART (-512)
/* Not a system call. The runtime refused call r1, with request r2, as unlisted. */
#define RM_SHIELD_UNLISTED 0x0f07a1

#ifndef __ASSEMBLER__
#include <abi/manifest.h>

/*
 * The monitor enters the runtime at RM_SHIELD_RUNTIME, with r0 = one of these,
 * and r1 = sp = the thread's struct rm_shield_thread.
 */
enum rm_shield_upcall {
	/* The app made a system call. */
	RM_UPCALL_SYSCALL,
	/* Linux has left a signal in the bounce area. */
	RM_UPCALL_SIGNAL,
	RM_UPCALL_FAULT,
	/* The first thread of an app. r2: the stack that Linux made for it. */
	RM_UPCALL_START,
	RM_UPCALL_SPAWNED,
	RM_UPCALL_FORKED,
};

/* A fault in the runtime itself goes here, with its other registers kept. */
#define RM_SHIELD_RUNTIME_FAULT (RM_SHIELD_RUNTIME + 4)

/*
 * The runtime's calls: an svc, with one of these in r12. Results are in r0. The
 * app can make them too, by jumping into the runtime, so none is trusted.
 */
enum rm_shield_call {
	/* Goes back to the app's registers, or to RM_UPCALL_SIGNAL. */
	RM_SHIELD_RETURN,
	/* Has Linux make system call r7, with r0 to r5. */
	RM_SHIELD_HOST,
	/* The same, but RM_SHIELD_RESTART at once if a signal is waiting. */
	RM_SHIELD_HOST_OR_SIGNAL,
	/* The same, and the thread is gone. */
	RM_SHIELD_HOST_AND_END,
	/*
	 * These four act on some of the secure pages from r0 up to r1, and return
	 * where to go on from. They leave alone the file list, and the code of the
	 * app and the runtime. They never make code.
	 * PROTECT gives them rights r2, and an absent one is zero when first used.
	 * DISCARD frees them, and UNMAP also takes their rights away.
	 * SWAP exchanges them with those from r2.
	 */
	RM_SHIELD_PROTECT,
	RM_SHIELD_DISCARD,
	RM_SHIELD_UNMAP,
	RM_SHIELD_SWAP,
	/* r0, r1: the nanoseconds since reset, by the secure timer. */
	RM_SHIELD_TIME,
	/* A new thread's handle, or 0. It may use the gate if r0 is not 0. */
	RM_SHIELD_SPAWN,
	/* Ends thread number r0. RM_BUSY while it runs. */
	RM_SHIELD_END_THREAD,
	/* Copies the process, with this thread alone. RM_BUSY, RM_FULL. */
	RM_SHIELD_FORK,
	/* Destroys that copy, unless Linux has adopted it. RM_BUSY. */
	RM_SHIELD_END_FORK,
	/*
	 * If the private page at r0 has hash number r1 of the file list, puts there
	 * the copy that all apps share. With r2 it becomes code. RM_BUSY until it is
	 * done; RM_DENIED if it differs; RM_INVALID.
	 */
	RM_SHIELD_CHECK,
	/* As the svc of abi/gate.h, with r0 to r3. */
	RM_SHIELD_USE_GATE,
	/* r0 to r3 become the next struct rm_touch, which stays the next if r0 was not 0. */
	RM_SHIELD_TOUCH,
	/* Ends the process, with r0 to r2 as the results of RM_SHIELD_ENDED. */
	RM_SHIELD_EXIT,
};

#define RM_SHIELD_READ 1
#define RM_SHIELD_WRITE 2

enum rm_shield_exception {
	RM_EXCEPTION_SVC,
	RM_EXCEPTION_INTERRUPT,
	RM_EXCEPTION_UNDEFINED,
	RM_EXCEPTION_FETCH,
	RM_EXCEPTION_DATA,
	/* Linux has no page at a shared address. */
	RM_EXCEPTION_REFUSED,
};

struct rm_shield_regs {
	uint32_t r[13];
	uint32_t sp, lr, pc, cpsr;
};

/* The registers that the app and the runtime do not each have a copy of. */
struct rm_shield_extras {
	uint64_t d[32];
	uint32_t fpscr, tpidrurw;
};

/* All the registers of a module's one thread. */
struct rm_user_state {
	struct rm_shield_regs regs;
	struct rm_shield_extras extras;
};

/* It ends the thread's block. The process can write it, at any time. */
struct rm_shield_thread {
	struct rm_shield_regs app, runtime;
	uint32_t tls;
	uint32_t signal_waits;
	struct rm_shield_fault {
		uint32_t exception;
		/* The DFSR or IFSR; if Linux refused, the signal that it wants. */
		uint32_t status;
		uint32_t address, pc;
	} fault;
	struct rm_shield_extras extras;
};

/* At RM_SHIELD_START_PAGE. */
struct rm_shield_start {
	uint32_t entry, load_bias;
	/* Where the first segment is, which starts with the ELF header. */
	uint32_t first_segment;
	uint32_t file_list; /* or 0 */
	struct rm_manifest manifest;
	uint8_t seed[32];
	char environment[RM_MANIFEST_ENVIRONMENT_SIZE];
	/* Only the mutant firmware sets any. */
	uint8_t defences_off[128];
};
#endif

#endif
