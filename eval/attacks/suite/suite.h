/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Each attack runs in a process of its own, which is signed and so starts out
 * attested: it is the victim. The attacker is the kernel, which it drives
 * through /dev/attack, or a forked child, which has no session. That needs it to
 * be unshielded, so attacks on the shield start another victim: see shielded.h.
 */
#ifndef ATTACK_SUITE_H
#define ATTACK_SUITE_H

#include <hal/defence.h>
#include <hal/memory_map.h>
#include <abi/gate.h>
#include <abi/smc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define PAGE 4096U
#define BLOCK 512U
#define BX_LR 0xe12fff1eU
#define MARK 0x600df00dU
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* It needs a board whose last core Linux has left off. */
#define SPARE_CORE 1
/* A picture is up, and the effect is that the panel changes. */
#define ON_PANEL 2
/* The known limit of an unshielded app: it works on the product. */
#define KNOWN_LIMIT 4
/* The environment has the URLs of a SERVICE and of a FALSE_SERVICE. */
#define WITH_SERVICES 8
/* The effect is that the L2 controller drops an operation of the secure world's. */
#define ON_CACHE 16
/* It must have no effect with the integrity monitor's defences off, either. */
#define WITHOUT_MONITOR 32
/* The effect is a picture on the panel, at a moment that it chooses. */
#define LEAVES_PICTURE 64

struct attack {
	const char *name;
	/* The defences without which it works, or "unauthenticated". */
	const char *control;
	unsigned int flags;
	/* Returns whether it had its effect. */
	bool (*run)(void);
};

#define ATTACK(id, control, flags)                                        \
	static bool attack_##id(void);                                    \
	static const struct attack entry_##id                             \
		__attribute__((used, section("attacks"), aligned(4))) = { \
			#id, control, flags, attack_##id                  \
		};                                                        \
	static bool attack_##id(void)

extern const struct attack __start_attacks[], __stop_attacks[];

#define FOR_EACH(attack)                                                 \
	for (const struct attack *attack = __start_attacks; /* NOLINT */ \
	     (attack) < __stop_attacks; (attack)++)

/* An attack's exit status. Any other means that it could not be tried. */
#define HAD_EFFECT 10
#define NO_EFFECT 11

/* Ends the attack as broken, not as stopped. */
#define REQUIRE(condition) \
	((condition) ? (void)0 : broken(#condition, __LINE__))
void broken(const char *what, int line) __attribute__((noreturn));

/* kernel.c: the attacker's powers. */
struct smc {
	uint32_t r[8];
};

struct place {
	uint32_t physical, space, session;
};

/* Where the kernel keeps each of these. */
struct task {
	uint32_t regs, handle, flags, tls;
};

#define TIF_ATTESTED (1U << 5)

bool kernel_read(uint32_t address, uint32_t *word);
bool kernel_write(uint32_t address, uint32_t word);
uint32_t kernel_call(uint32_t function, uint32_t a, uint32_t b, uint32_t c);
uint32_t kernel_symbol(const char *name);
struct smc kernel_smc(struct smc call);
#define SMC(...) kernel_smc((struct smc){ { __VA_ARGS__ } })
/* Through a new mapping of that frame. */
bool physical_read(uint32_t physical, uint32_t *word);
bool physical_write(uint32_t physical, uint32_t word);
/* The kernel's address for such a mapping, which is writable if it may be. */
uint32_t physical_address(uint32_t physical);
void flush_frame(uint32_t physical);
/* False if reading it is undefined. */
bool read_cp15(uint32_t opc1, uint32_t crn, uint32_t crm, uint32_t opc2,
	       uint32_t *value);
struct place find_page(pid_t process, const volatile void *address);
struct task find_task(pid_t thread);

#define LINUX_TABLES 0x80004000U
#define TO_PHYSICAL(address) ((address)-0x80000000U + RM_LINUX_RAM_BASE)
#define TO_KERNEL(physical) ((physical)-RM_LINUX_RAM_BASE + 0x80000000U)
/* A kernel address that nothing maps, and a section to forge there. */
#define UNUSED_SECTION 0xe0000000U
#define L1_ENTRY(table, address) ((table) + ((address) >> 20) * 4)
#define SECTION(physical) ((physical) | 0x1141eU)
#define USER_PAGE(physical) ((physical) | 0xe7eU)

/* platform.c: by every route that Linux has to a register. It puts the bits back. */
bool can_change(uint32_t physical, uint32_t bits);

/* dma.c: one block, by way of a spare one on the SD card. A denied read gives zeros. */
void dma_read(uint32_t physical, uint32_t block[BLOCK / 4]);
void dma_write(uint32_t physical, const uint32_t block[BLOCK / 4]);
void dma_write_word(uint32_t physical, uint32_t word);
uint32_t dma_read_word(uint32_t physical);

/* victim.c: what there is to steal, and the means to tell that it was. */
bool is_attested(void);
uint32_t key_frame(void);
/* The first word of the page share, which DMA may read. Never 0. */
uint32_t share_word(void);
/* The first word of the firmware. */
uint32_t firmware_word(void);
void run_on_core(int core);
void *new_page(int protection);
/* Runs it in a child, where a crash means that it had no effect. */
bool in_child(bool (*attack)(void));
/* Whether a load from user mode works. */
bool user_read(const volatile void *address, uint32_t *word);
/* Starts a thread on that core, and returns its id. */
pid_t start_thread(int core, void (*body)(void));

/*
 * code.c. This program must itself hold no forbidden instruction, so payloads
 * are assembled with p14 where they mean p15, and mended as they are copied.
 */
struct payload {
	const char *start, *end;
};

#define PAYLOAD(name)                                   \
	({                                              \
		extern const char name[], name##_end[]; \
		(struct payload){ name, name##_end };   \
	})

void place_payload(void *where, struct payload payload, bool thumb);
/* Runs ARM code in kernel mode from a new user page. A refusal is fatal. */
uint32_t run_in_kernel(struct payload payload, uint32_t a, uint32_t b);

#endif
