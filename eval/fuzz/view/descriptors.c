// SPDX-License-Identifier: BSD-2-Clause
/* The app's record of its descriptors, and its calls that make or close them. */
#include "model.h"

#define EPOLL_ADD 1

static struct opened pool[3 + 2 * FUZZ_MAX_STEPS];
static unsigned int pool_used;
/* The process's, and then each vforked child's. */
static struct opened *tables[1 + THREADS][DESCRIPTORS];
static uint32_t latest[2];

static struct opened **table_of(const struct thread *thread)
{
	return tables[thread->is_vforked ? 1 + thread->number : 0];
}

void descriptors_inherit(const struct thread *child)
{
	memcpy(table_of(child), tables[0], sizeof(tables[0]));
}

struct opened *opened_at(uint32_t descriptor)
{
	return descriptor < DESCRIPTORS ? table_of(self)[descriptor] : NULL;
}

static struct opened *record(uint32_t descriptor, struct opened *opened)
{
	if (descriptor >= DESCRIPTORS)
		end_input();
	latest[1] = latest[0];
	latest[0] = descriptor;
	return table_of(self)[descriptor] = opened;
}

static struct opened *record_new(int32_t descriptor, struct opened *opened)
{
	/* The runtime keeps no record of a vforked child's. */
	const bool is_new = !opened_at(descriptor) || self->is_vforked;

	RULE(is_new);
	return descriptor < 0 ? NULL : record(descriptor, opened);
}

struct opened *opened_as(int32_t descriptor, struct opened opened)
{
	pool[pool_used] = opened;
	return record_new(descriptor, &pool[pool_used++]);
}

void descriptors_opened(uint32_t stream)
{
	const uint32_t right = stream == 1 ? RM_STREAM_STDOUT :
			       stream == 2 ? RM_STREAM_STDERR :
					     0;

	opened_as(stream, (struct opened){ .is_outlet = streams & right });
}

uint32_t any_descriptor(void)
{
	return ANY_OF(latest[0], latest[0], latest[0], latest[0], latest[1],
		      latest[1], fuzz_byte(step) % 8,
		      ONE_IN(2) ? FIRST_HIDDEN + fuzz_byte(step) % 3 : 3);
}

void descriptors_check(void)
{
	for (uint32_t i = 0; i < 32 && !kernel_has_lied; i++) {
		const bool both_have_it_or_neither =
			!opened_at(i) == !files_at(i);

		/* If Linux fails, one of the runtime's may be left low. */
		RULE(both_have_it_or_neither ||
		     (!kernel_is_smooth && files_at(i)));
	}
}

void close_descriptor(uint32_t descriptor)
{
	CALL(close, descriptor);
	if (opened_at(descriptor))
		table_of(self)[descriptor] = NULL;
}

void act_close(void)
{
	close_descriptor(any_descriptor());
}

void act_close_range(void)
{
	const uint32_t first = ANY_OF(3, 5, FIRST_HIDDEN, FIRST_HIDDEN + 1);

	CALL(close_range, first, UINT32_MAX, 0);
	memset(table_of(self) + first, 0,
	       (DESCRIPTORS - first) * sizeof(struct opened *));
}

void act_dup(void)
{
	const uint32_t from = any_descriptor(), onto = any_descriptor();
	const bool is_onto = ONE_IN(2);
	struct opened *opened = opened_at(from);
	const int32_t result = is_onto	 ? CALL(dup2, from, onto) :
			       ONE_IN(2) ? CALL(dup, from) :
					   CALL(fcntl64, from, F_DUPFD, 0);
	const bool copies_only_its_own = opened || result < 0 || !is_smooth();

	RULE(copies_only_its_own);
	if (result < 0)
		return;
	/* Nothing is promised of a copy of what was never opened. */
	if (!opened)
		end_input();
	if (is_onto) {
		RULE((uint32_t)result == onto);
		record(onto, opened);
	} else {
		record_new(result, opened);
	}
}

static void make_pair(const struct opened waker)
{
	const uint32_t pair = output(SMALL, 8);

	if (ONE_IN(2) ? CALL(pipe2, pair, 0) : CALL(socketpair, 1, 1, 0, pair))
		return;
	opened_as(peek(pair), waker);
	opened_as(peek(pair + 4), waker);
}

static void make_memory_file(void)
{
	struct opened file = { .flags = O_RDWR };

	if (may_read) {
		file.kind = TEMPORARY;
		file.content = content_new(false);
	}
	PUT(SMALL, may_read ? MARKER_WORD : 'a', 0);
	if (opened_as(CALL(memfd_create, SMALL, fuzz_byte(step) % 2), file) &&
	    ONE_IN(2))
		act_map();
}

static void watch(void)
{
	const uint32_t watched = any_descriptor();
	const int32_t set = CALL(epoll_create1, 0);

	PUT(SMALL, 1, 0, 0, 0);
	if (opened_as(set, (struct opened){ 0 }))
		CALL(epoll_ctl, set, EPOLL_ADD, watched, SMALL);
}

void act_make(void)
{
	const struct opened waker = { WAKER,
				      .is_outlet = streams & RM_STREAM_PIPES };
	const struct opened socket = { SOCKET, .is_outlet = streams &
							    RM_STREAM_NETWORK };

	switch (fuzz_byte(step) % 6) {
	case 0:
		return make_pair(waker);
	case 1:
		opened_as(CALL(eventfd2, 0, 0), waker);
		return;
	case 2:
		opened_as(ONE_IN(2) ? CALL(socket, 2, 1, 0) :
				      CALL(accept4, any_descriptor(), 0, 0, 0),
			  socket);
		return;
	case 3:
		return watch();
	default:
		return make_memory_file();
	}
}

void act_set_flags(void)
{
	const uint32_t descriptor = any_descriptor();
	const uint32_t flags = ANY_OF(0, O_APPEND, O_NONBLOCK);
	struct opened *opened = opened_at(descriptor);

	if (!CALL(fcntl64, descriptor, F_SETFL, flags) && opened)
		opened->flags = (opened->flags & O_ACCMODE) | flags;
	if (opened && opened->content)
		RULE((uint32_t)CALL(fcntl64, descriptor, F_GETFL) ==
		     opened->flags);
	PUT(SMALL, 0, 0, 0, 0);
	CALL(fcntl64, descriptor, ANY_OF(F_GETLK, F_SETLK, F_GETFD),
	     output(SMALL, 16));
}
