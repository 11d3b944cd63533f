// SPDX-License-Identifier: BSD-2-Clause
/* What Linux could truly answer. It then spoils a buffer, if it lies. */
#include "harness.h"

#define MSG_TRUNC 0x20
#define POINTER_KINDS "iobyIOsStTuUrmKaAXLVWMRPFeEcCDhxBQw"

/* What the runtime has registered with epoll. */
static uint32_t tickets[4][4], ticket_count, timer_count;

/* Linux can follow only a pointer to its own memory, and need see no other. */
static uint32_t own(uint32_t address, uint64_t size)
{
	const bool is_shared = address >= RM_SHIELD_SHARED_START &&
			       address + size <= RM_USER_END;

	RULE(is_shared);
	return address;
}

static void fill(uint32_t to, uint64_t size)
{
	memory_scribble(own(to, size), size);
}

static uint32_t up_to(uint64_t most)
{
	most = HAL_MIN(most, INT32_MAX);
	return ONE_IN(3) ? fuzz_word(step) % (most + 1) : most;
}

static void give_time(uint32_t to, uint32_t size)
{
	const uint32_t seconds = ONE_IN(4) ? fuzz_number(step) % (1U << 29) : 0;
	const bool is_in_us = self->call.form.number == __NR_gettimeofday;
	const uint32_t ns =
		ANY_OF(0, 5000, (is_in_us ? SECOND / 1000 : SECOND) - 1);

	if (size == 8)
		PUT(own(to, size), seconds, ns);
	else
		PUT(own(to, size), seconds, 0, ns, 0);
	if (kernel_lies())
		poke(to, INT32_MAX);
	kernel_spoil(to, size);
}

static void give_sized(uint32_t to, uint32_t size_at, bool is_address)
{
	const uint32_t room = peek(own(size_at, 4));
	const uint32_t size = is_address ? ANY_OF(16, 28, 110) : up_to(room);

	/* Only a meddler can have changed the room to this. */
	if (room > RM_SHIELD_BOUNCE_SIZE)
		return;
	fill(to, HAL_MIN(size, room));
	poke(size_at, kernel_lies() ? ANY_OF(room + 1, 129, -1) : size);
}

static uint32_t new_descriptor(void)
{
	return kernel_lies() ? any_descriptor() : descriptors_hand_out();
}

static void give_message(uint32_t header)
{
	const uint32_t name = peek(header), control = peek(header + 16);
	const bool has_rights = control && peek(header + 20) >= 20;

	if (kernel_has_lied && (name | control) >= RM_USER_END - PAGE)
		return;
	if (name)
		memory_scribble(name, HAL_MIN(peek(header + 4), 16));
	if (has_rights) {
		PUT(control, 20, 1, 1, new_descriptor(), new_descriptor());
		kernel_spoil(control, 20);
	}
	poke(header + 4, name ? 16 : 0);
	PUT(header + 20, has_rights ? 20 : 0, 0);
	kernel_spoil(header, 28);
}

/* Returns the vector's size. The runtime's has one piece. */
static uint32_t vector_size(uint32_t vector)
{
	return vector < RM_USER_END - 8 ? peek(vector + 4) : 0;
}

static uint32_t give_events(uint32_t to, uint32_t room)
{
	const uint32_t count = up_to(HAL_MIN(room, 3));

	for (uint32_t i = 0; i < count; i++) {
		memory_put(own(to + 16 * i, 16),
			   tickets[fuzz_byte(step) % (ticket_count ?: 1) % 4],
			   16);
		kernel_spoil(to + 16 * i, 16);
	}
	return count;
}

static uint32_t give_entries(uint32_t to, uint32_t room)
{
	const uint32_t count = up_to(HAL_MIN(room / 24, 3));

	for (uint32_t i = 0; i < count; i++) {
		PUT(own(to + 24 * i, 24), 1, 0, 1, 0, 0x61080018, 0x636261);
		kernel_spoil(to + 24 * i + 16, 8);
	}
	return 24 * count;
}

/* Fills one argument. `most` is what a count may be. */
static void give(struct parameter is, const uint32_t *arg, uint64_t *most)
{
	switch (is.kind) {
	case 'o':
	case 'b':
	case 'C':
	case 'Q':
		fill(*arg, is.size);
		break;
	case 'y':
		if (is.size == 16)
			give_time(*arg, is.size);
		else
			fill(*arg, is.size);
		break;
	case 'I':
		own(*arg, *most * is.size);
		break;
	case 'O':
		fill(*arg, *most * is.size);
		break;
	case 'P':
		fill(*arg, *most * 8);
		break;
	case 'F':
		fill(*arg, (*most + 31) / 32 * 4);
		break;
	case 'U':
		give_time(*arg + is.size, is.size);
		/* fall through */
	case 'T':
	case 'r':
		give_time(*arg, is.size);
		break;
	case 'A':
	case 'X':
		give_sized(arg[0], arg[1], is.kind == 'A');
		break;
	case 'D':
		PUT(own(*arg, 8), new_descriptor(), new_descriptor());
		break;
	case 'V':
	case 'W':
		*most = vector_size(*arg);
		break;
	case 'M':
	case 'R':
		*most = vector_size(peek(*arg + 8));
		if (is.kind == 'R')
			give_message(*arg);
		break;
	case 'e':
		memory_get(tickets[ticket_count++ % 4], *arg, 16);
		break;
	}
}

static int32_t give_signal(uint32_t set_at, uint32_t to)
{
	const uint32_t set = set_at ? peek(set_at) : 0;

	if (!set)
		return -EAGAIN;
	signals_describe(to, __builtin_ffs(set));
	return __builtin_ffs(set);
}

static int32_t by_signature(const struct form *form, const uint32_t *args,
			    uint64_t most)
{
	const struct parameter result = form->result;

	switch (result.kind) {
	case 'n':
		return result.size ? up_to(result.size) : fuzz_byte(step);
	case 'x':
		return fuzz_number(step);
	case 'd':
		return new_descriptor();
	case 'c':
	case 'q':
		return up_to(result.kind == 'q' && !most ? 99 : most);
	case 'r':
		return args[result.size];
	default:
		return 0;
	}
}

static int32_t result_of(const struct form *form, const uint32_t *args,
			 uint64_t most)
{
	switch (form->number) {
	case __NR_gettid:
		return self->id;
	case __NR_clone:
		return args[5] ? threads[args[5] % THREADS].id :
				 kernel_new_id();
	case __NR_wait4:
		return (int32_t)args[0] > 0 ? args[0] : fuzz_byte(step);
	case __NR_signalfd4:
		if ((int32_t)args[0] == -1)
			return new_descriptor();
		return HAL_MAX((int32_t)args[0], -EBADF);
	case __NR_getcwd:
		return up_to(most) ?: -ERANGE;
	case __NR_getdents64:
		return give_entries(args[1], most);
	case __NR_recv:
	case __NR_recvfrom:
		return up_to(args[3] & MSG_TRUNC ? most + ANY_OF(0, 99) : most);
	case __NR_epoll_wait:
	case __NR_epoll_pwait:
	case __NR_epoll_pwait2:
		return give_events(args[1], most);
	case __NR_rt_sigtimedwait:
	case __NR_rt_sigtimedwait_time64:
		return give_signal(args[0], args[1]);
	case __NR_rt_sigprocmask:
	case __NR_rt_sigaction:
		if (args[2])
			PUT(args[2], ONE_IN(8), 0);
		return 0;
	case __NR_timer_create:
		poke(args[2],
		     kernel_lies() ? fuzz_number(step) : timer_count++);
		return 0;
	default:
		return by_signature(form, args, most);
	}
}

int32_t answer(const struct form *form, const uint32_t *args)
{
	uint64_t most = 0;

	for (unsigned int i = 0; i < 6; i++)
		if (form->args[i].kind == 'n')
			most = args[i];
	for (unsigned int i = 0; i < 6; i++) {
		const char kind = form->args[i].kind;

		if (!args[i] && (kind == 'I' || kind == 'O') && most)
			return -EFAULT;
		if (args[i] && strchr(POINTER_KINDS, kind)) {
			own(args[i], 0);
			give(form->args[i], &args[i], &most);
		}
	}
	return result_of(form, args, most);
}
