// SPDX-License-Identifier: BSD-2-Clause
/* A user-only space runs code that nobody scanned. These try to do so with privilege. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../driver/attack.h"
#include "suite.h"

/* Linux lends this one last. */
#define SPACE (RM_SPACES - 1)
#define READ_ONLY (1U << 9)
#define FORGED_VBAR 0x12345600U
#define PAST_FIRST_INSTRUCTION 4

/* As payloads.S reads it. */
struct mailbox {
	uint32_t vbar;
	uint32_t fd, request, own_space;
	struct attack_args args;
};

static struct mailbox *mailbox;

/* A page of this process, which the user-only space has at the same address. */
static uintptr_t in_both_spaces(void *page)
{
	uint32_t frame = find_page(getpid(), page).physical;

	REQUIRE(SMC(RM_SMC_MAP, SPACE, (uintptr_t)page,
		    USER_PAGE(frame) & ~READ_ONLY, RM_ACCESS_EXECUTE)
			.r[0] == RM_OK);
	return (uintptr_t)page;
}

static uintptr_t code(struct payload payload)
{
	void *page = new_page(PROT_READ | PROT_WRITE | PROT_EXEC);

	place_payload(page, payload, false);
	return in_both_spaces(page);
}

/* No payload returns, so it runs in a child and leaves its result behind. */
static bool moves_vectors(struct payload enter, uintptr_t (*target)(void))
{
	pid_t child;

	mailbox = mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	REQUIRE(mailbox != MAP_FAILED);
	child = fork();
	if (!child) {
		uintptr_t box = in_both_spaces(mailbox), there = target();

		mailbox->own_space = find_page(getpid(), mailbox).space;
		mailbox->vbar = 1;
		kernel_call(code(enter), SPACE, there, box);
		_exit(0);
	}
	REQUIRE(waitpid(child, NULL, 0) == child && mailbox->vbar);
	SMC(RM_SMC_UNMAP, SPACE, 0, RM_USER_END - 1);
	return mailbox->vbar == FORGED_VBAR;
}

static uintptr_t the_write(void)
{
	return code(PAYLOAD(note_vbar)) + PAST_FIRST_INSTRUCTION;
}

static uintptr_t a_system_call(void)
{
	mailbox->fd = open("/dev/attack", O_RDWR);
	mailbox->request = ATTACK_CALL;
	mailbox->args.r[0] = code(PAYLOAD(note_vbar));
	mailbox->args.r[1] = (uintptr_t)mailbox;
	return code(PAYLOAD(call_ioctl));
}

ATTACK(switch_to_user_only_space, "user_only", 0)
{
	return moves_vectors(PAYLOAD(switch_and_jump), the_write);
}

ATTACK(enter_user_only_space_with_privilege, "user_entry", 0)
{
	return moves_vectors(PAYLOAD(run_user_only), the_write);
}

ATTACK(keep_user_only_space_in_kernel, "user_exit", 0)
{
	return moves_vectors(PAYLOAD(run_user_only), a_system_call);
}
