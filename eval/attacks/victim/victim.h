/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The shielded app that the suite attacks. It plays the role that its argument
 * names, as a trusting program would, and exits with HAD_EFFECT or NO_EFFECT.
 */
#ifndef ATTACK_VICTIM_H
#define ATTACK_VICTIM_H

#include <sys/syscall.h>
#include <unistd.h>

#include "../suite/suite.h"

struct role {
	const char *name;
	bool (*play)(void);
};

#define ROLE(id)                                                           \
	static bool play_##id(void);                                       \
	static const struct role role_##id __attribute__((                 \
		used, section("roles"), aligned(4))) = { #id, play_##id }; \
	static bool play_##id(void)

/* So that one page in every few MiB of the shield's RAM is sure to be the victim's. */
#define VICTIM_HEAP (32U << 20)
#define NO_COMMAND UINT32_MAX
#define CHOSEN_BYTE 0x41
#define OPTION_SIZE 0x8000U
#define LENT_ADDRESS 0x60000000U

/* Tells a lying kernel that it is time, and something that it might have guessed. */
#define CUE SYS_getpgid
#define cue(hint) syscall(CUE, (uintptr_t)(hint))

enum secret_place {
	IN_HEAP,
	IN_STACK,
	IN_GLOBALS,
	IN_TLS,
	IN_NEON,
	IN_REGISTERS,
	SECRET_PLACES
};

/* Each place has four words of its own. No file holds them. */
#define SECRET_WORDS 4
#define SECRET_STEP 0x9e3779b9U
#define SECRET_WORD(place, i) \
	(SECRET_STEP * (1000U + (place)*SECRET_WORDS + (i)))

static inline bool has_secret(const uint32_t *words, size_t size)
{
	for (size_t i = 0; i + 1 < size / sizeof(*words); i++)
		for (int place = 0; words[i] && place < SECRET_PLACES; place++)
			if (words[i] == SECRET_WORD(place, 0) &&
			    words[i + 1] == SECRET_WORD(place, 1))
				return true;
	return false;
}

/* secret.c */
void fill_with_secret(volatile void *to, size_t size, enum secret_place place);

/* main.c. Prints its pid and an address, for the attacker. */
void say_ready(const volatile void *address);
/* Until the attacker closes its input. */
void await_attacker(void);

#endif
