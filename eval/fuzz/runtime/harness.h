/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The runtime's fuzzer: its own source, between an app, a model of the monitor
 * and a kernel that lies. It knows the runtime only by machine.h and its lock.
 */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#define __NR_SYSCALL_BASE 0
#include <asm/unistd-eabi.h>
#include <errno.h>
#include <hal/util.h>
#include <string.h>

#include "../../../sandbox/runtime/machine.h"
#include "../input.h"

#define PAGE 4096U
#define PAGE_UP(size) (((uint64_t)(size) + PAGE - 1) / PAGE * PAGE)
#define PAGES (RM_KERNEL_START / PAGE)
#define THREADS 4
#define SECOND 1000000000U
#define THUMB (1U << 5)

/* The app's memory. Each thread has a zone, which ends with an absent page. */
#define APP_CODE 0x10000U
#define APP_CODE_END 0x12000U
#define APP_DATA 0x20000U
#define FUTEX_WORDS 2
#define FUTEX_WORD(number) (APP_DATA + 4 * (number))
#define APP_SECRET (APP_DATA + 0x800)
#define ZONE(number) (0x30000U + 0x10000U * (number))
#define STACK_TOP(number) (ZONE(number) + 0x4000)
#define SIGNAL_STACK(number) STACK_TOP(number)
#define SIGNAL_STACK_SIZE 0x2000
#define BUFFERS(number) (ZONE(number) + 0x8000)
#define GUARD(number) (ZONE(number) + 0xf000)
#define LARGE_BUFFER 0x100000U
#define APP_END 0x400000U

/* Linux's memory, of which each thread keeps some buffers in a window. */
#define BOUNCE_END RM_SHIELD_BOUNCE(RM_SHIELD_THREADS)
#define WINDOW(number) (0x7e000000U + 0x10000U * (number))
#define LINUX_STACK (RM_USER_END - PAGE)

/* Fills whatever is not a call's input. clang fills unset variables with it. */
#define MARKER 0xaa
#define MARKER_WORD 0xaaaaaaaaU

/* Every variable is zeroed before each input, unless it is marked so. */
#define KEPT __attribute__((section(".bss.kept")))

#define RULE(condition) ((condition) ? (void)0 : broken(#condition))
void broken(const char *rule) __attribute__((noreturn));

/* signatures.c, which says what the letters mean. */
struct form {
	uint32_t number, key;
	struct parameter {
		char kind;
		uint32_t size;
	} result, args[6];
};

struct form signature_pick(void);
/* False if no app can make that call. */
bool signature_find(struct form *form, uint32_t number, const uint32_t *args);

struct ranges {
	unsigned int count;
	struct range {
		uint64_t start, end;
	} list[32];
};

/* What the app has asked of the runtime, in one upcall. */
struct call {
	struct form form;
	uint32_t args[6];
	int32_t result;
	struct ranges inputs, outputs;
	uint32_t used; /* of the thread's buffers */
	/* Its `n`, and the most bytes or items that it can have moved. */
	uint32_t count;
	uint64_t asked;
	/* A small input as it was before the call. */
	uint32_t before[16];
	uint64_t mask, duration, began, random_bytes;
	unsigned int first_step;
	/* A pointer is bad, or the buffer is one that the threads share. */
	bool is_odd;
	/* The runtime sends no number of its own, which might have a marker in it. */
	bool is_flat;
	bool has_mask, is_random, has_waited;
};

struct action {
	uint32_t handler, flags, restorer, mask[2];
};

struct thread {
	bool exists, is_vforked;
	unsigned int number;
	uint32_t id;
	enum rm_shield_upcall first_upcall;
	struct rm_shield_thread block;
	struct rt_fp fp;
	struct call call;
	/* access.c: what it has read of a bounce area since Linux last answered. */
	struct ranges read;
	/* signals.c */
	uint64_t mask;
	uint32_t signal_stack;
	struct action own_actions[64];
	/* futexes.c. Each bit is for a word. */
	uint32_t wakes, waits_on;
	bool was_woken;
	/* random.c */
	uint8_t stream[1024];
};

/* main.c */
extern struct fuzz_step *step;
extern unsigned int step_number;
#define ONE_IN(chances) fuzz_one_in(step, chances)
#define ANY_OF(...) FUZZ_PICK(step, ((const uint32_t[]){ __VA_ARGS__ }))

/* threads.c */
extern struct thread threads[THREADS], *self;
extern bool input_has_ended;
void thread_start(struct thread *thread, enum rm_shield_upcall why);
void thread_run(struct thread *thread);
/* Until a later step is this thread's. */
void thread_yield(void);
void thread_end(void) __attribute__((noreturn));
void end_input(void) __attribute__((noreturn));
bool thread_is_alone(void);
void upcall(enum rm_shield_upcall why, uint32_t linux_stack);

/* memory.c. Only memory_reach() minds the rights. */
#define CODE 4
void memory_get(void *to, uint32_t from, uint32_t size);
void memory_put(uint32_t to, const void *from, uint32_t size);
uint32_t peek(uint32_t address);
void poke(uint32_t address, uint32_t word);
#define PUT(to, ...)                                      \
	memory_put(to, (const uint32_t[]){ __VA_ARGS__ }, \
		   sizeof((const uint32_t[]){ __VA_ARGS__ }))
void memory_mark(uint32_t to, uint32_t size);
/* Any bytes but the marker, and no more than the first few hundred. */
void memory_scribble(uint32_t to, uint64_t size);
uint32_t memory_rights(uint32_t address);
void memory_set_rights(uint32_t start, uint32_t end, uint32_t rights);
/* How many of these bytes come before a fault. */
uint32_t memory_reach(uint32_t address, uint32_t size, uint32_t right);
uint32_t memory_change(enum rm_shield_call how, const uint32_t *args);

/* ranges.c */
void ranges_add(struct ranges *ranges, uint32_t start, uint64_t size);
bool ranges_hold(const struct ranges *ranges, uint32_t at, uint32_t size);
bool ranges_overlap(const struct ranges *ranges, uint32_t at, uint32_t size);
bool is_bounce(uint32_t address);
bool has_marker(const void *bytes, size_t size, size_t run);
bool app_can_read(uint32_t address, uint32_t size);

/* monitor.c */
extern uint64_t secure_time;

/* lies.c */
extern bool kernel_has_lied;
/* Either is for one step. One lie alone can come late in a long exchange. */
void kernel_choose_mood(void);
void kernel_plan_one_lie(void);
bool kernel_lies(void);
int32_t kernel_lie(int32_t truth);
/* Changes the bytes, if it lies. */
void kernel_spoil(uint32_t address, uint32_t size);
/* Before the runtime's access to its memory. False if it refuses the page. */
bool kernel_meddle(uint32_t address, uint32_t size);
uint32_t kernel_new_id(void);

/* kernel.c */
void kernel_begin_step(void);
void kernel_end_step(const struct thread *thread);
uint32_t kernel_call(uint32_t number, const uint32_t *args);

/* answers.c: fills the call's buffers and returns its result, all honestly. */
int32_t answer(const struct form *form, const uint32_t *args);

/* app.c */
void app_run(void) __attribute__((noreturn));
struct call *app_new_call(void);
void app_call(struct call *call);

/* arguments.c */
#define IN 1
#define OUT 2
void arguments_choose(struct call *call);
/* A buffer between markers, or now and then a bad pointer. */
uint32_t arguments_place(struct call *call, uint64_t size, unsigned int use);
uint32_t any_descriptor(void);

/* results.c */
void results_check(const struct call *call);

/* start.c */
void start_process(void);

/*
 * Each of the rest keeps the app's own record of one subject. `before` finishes
 * a call's arguments, and `after` judges its result.
 */
void descriptors_before(struct call *call);
void descriptors_after(const struct call *call);
/* One that an honest kernel could open now. */
uint32_t descriptors_hand_out(void);
void descriptors_opened(uint32_t descriptor);

void mappings_begin(uint32_t sp);
/* False if the app would lose its own data or stack. */
bool mappings_before(struct call *call);
void mappings_after(const struct call *call);
bool mappings_are_free(uint32_t start, uint64_t size);

#define TIMER_VALUE (APP_DATA + 0x40)
uint32_t any_signal(void);
uint64_t any_mask(void);
void signals_describe(uint32_t to, uint32_t signal);
void signals_inherit(struct thread *child);
void signals_before(const struct call *call);
void signals_after(const struct call *call);
void signals_take(void);
void signals_fault(void);
void signals_return(void);

void futexes_before(struct call *call);
void futexes_after(const struct call *call);
/* Whether the app has left the runtime to write there when a thread ends. */
bool futexes_are_lent(uint32_t address, uint32_t size);
void futexes_note_wakes(const struct thread *waker);

void random_begin(uint8_t seed[32]);
void random_fork(void);
bool random_is_fresh(const void *bytes, uint32_t size);

#endif
