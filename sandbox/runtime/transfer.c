// SPDX-License-Identifier: BSD-2-Clause
/* Reads and writes, which may be larger than a bounce area, or in many pieces. */
#include <asm-generic/poll.h>
#include <asm-generic/socket.h>

#include "access.h"
#include "calls.h"
#include "descriptors.h"

#define MOST_PIECES 1024
#define MOST_CONTROL 0x1000U
#define MSG_TRUNC 0x20U
#define MSG_WAITALL 0x100U
#define SCM_RIGHTS 1

struct piece {
	uint32_t base, size;
};

/* An app's iovec, of which the pieces before `next` are done. */
struct vector {
	struct piece pieces[MOST_PIECES], *next;
	uint32_t left;
};

struct message {
	uint32_t name, name_size, pieces, piece_count, control, control_size,
		flags;
};

struct control_header {
	uint32_t size, level, type;
};

/* A read that has had something must not wait for more. */
static bool has_more(struct rt_thread *thread, uint32_t descriptor)
{
	const uint32_t query[2] = { descriptor, POLLIN };

	return rt_put(thread->bounce + RT_SCRATCH, query) &&
	       rt_host(poll, thread->bounce + RT_SCRATCH, 1, 0) > 0;
}

static void advance(uint32_t offset[2], uint32_t by)
{
	offset[1] += __builtin_add_overflow(offset[0], by, &offset[0]);
}

static int32_t so_far(uint32_t done, int32_t result)
{
	/* With MSG_TRUNC, nothing limits the result. */
	const uint32_t all = done + (uint32_t)HAL_MAX(result, 0);

	return result < 0 && !done ? result :
				     (int32_t)HAL_MIN(all, (uint32_t)INT32_MAX);
}

/* Each has a descriptor, a buffer and its size. */
int32_t rt_transfer(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const bool is_socket = number == __NR_recv || number == __NR_recvfrom;
	struct rt_shape shape = rt_table[number].shape;
	const bool is_read = shape.args[1].kind == RT_OUT_COUNTED;
	uint32_t rest[6], done = 0;

	if (is_read && rt_descriptor_kind(args[0]) == RT_RANDOM)
		return rt_random_out(args[1], args[2]);
	/* This asks for a datagram's whole size, however much of it fits. */
	if (is_socket && args[3] & MSG_TRUNC)
		shape.result = RT_NUMBER;
	if (args[2] <= RT_MOST_DATA || rt_is_shared(args[1], args[2]))
		return rt_forward(thread, number, &shape, args);
	if (!rt_is_user(args[1], args[2]))
		return -EFAULT;

	for (memcpy(rest, args, sizeof(rest));; done += RT_MOST_DATA) {
		int32_t result = rt_forward(thread, number, &shape, rest);

		if (result != RT_MOST_DATA || rest[2] <= RT_MOST_DATA ||
		    (is_read && !(is_socket && args[3] & MSG_WAITALL) &&
		     !has_more(thread, args[0])))
			return so_far(done, result);
		rest[1] += RT_MOST_DATA;
		rest[2] -= RT_MOST_DATA;
		if (number == __NR_pread64 || number == __NR_pwrite64)
			advance(&rest[4], RT_MOST_DATA);
		/* The address's length is now Linux's, and no longer the buffer's. */
		if (number == __NR_recvfrom)
			rest[4] = rest[5] = 0;
	}
}

/* sendfile(), splice() and copy_file_range(), whose data stays in Linux. */
int32_t rt_splice(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t number = rt_call_number(thread);
	const bool is_sendfile =
		number == __NR_sendfile || number == __NR_sendfile64;
	int32_t result = rt_forward_as_listed(thread, args);

	if (result > 0 && (uint32_t)result > args[is_sendfile ? 3 : 4])
		rt_lied(number);
	return result;
}

static int32_t read_vector(struct vector *vector, uint32_t from, uint32_t count)
{
	if (count > MOST_PIECES)
		return -EINVAL;
	if (!rt_read(vector->pieces, from, count * sizeof(struct piece)))
		return -EFAULT;
	vector->next = vector->pieces;
	vector->left = 0;
	for (uint32_t i = 0; i < count; i++) {
		if (vector->pieces[i].size > INT32_MAX - vector->left)
			return -EINVAL;
		vector->left += vector->pieces[i].size;
	}
	return 0;
}

/* Scatters or gathers `size` bytes, which the vector has. */
static bool consume(struct vector *vector, uint32_t flat, uint32_t size,
		    bool is_read)
{
	for (vector->left -= size; size;) {
		struct piece *piece = vector->next;
		uint32_t part = HAL_MIN(size, piece->size);

		if (part && !(is_read ? rt_move(piece->base, flat, part) :
					rt_move(flat, piece->base, part)))
			return false;
		piece->base += part;
		piece->size -= part;
		vector->next += !piece->size;
		flat += part;
		size -= part;
	}
	return true;
}

static int32_t fill_at_random(const struct vector *vector, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		if (rt_random_out(vector->pieces[i].base,
				  vector->pieces[i].size) !=
		    (int32_t)vector->pieces[i].size)
			return -EFAULT;
	return (int32_t)vector->left;
}

/* readv() and its kin. Linux gets a vector of one piece. */
static int32_t transfer_vector(struct rt_thread *thread, uint32_t number,
			       const uint32_t *args)
{
	const bool is_read = number == __NR_readv || number == __NR_preadv ||
			     number == __NR_preadv2;
	struct piece flat = { rt_reserve(thread, RT_MOST_DATA), 0 };
	uint32_t rest[6] = { args[0], rt_reserve(thread, sizeof(flat)),
			     1,	      args[3],
			     args[4], args[5] };
	struct vector vector;
	int32_t result = read_vector(&vector, args[1], args[2]);

	if (result)
		return result;
	if (is_read && rt_descriptor_kind(args[0]) == RT_RANDOM)
		return fill_at_random(&vector, args[2]);
	for (uint32_t done = 0;; done += RT_MOST_DATA) {
		flat.size = HAL_MIN(vector.left, RT_MOST_DATA);
		if (!rt_put(rest[1], flat) ||
		    (!is_read &&
		     !consume(&vector, flat.base, flat.size, false)))
			return so_far(done, -EFAULT);
		result = rt_forward(thread, number, &rt_table[number].shape,
				    rest);
		if (result > (int32_t)flat.size)
			rt_lied(number);
		if (is_read && result > 0 &&
		    !consume(&vector, flat.base, (uint32_t)result, true))
			result = -EFAULT;
		if (result != RT_MOST_DATA || !vector.left ||
		    (is_read && !has_more(thread, args[0])))
			return so_far(done, result);
		/* An offset of -1 means the file's own. */
		if ((int32_t)rest[4] >= 0)
			advance(&rest[3], RT_MOST_DATA);
	}
}

int32_t rt_transfer_vector(struct rt_thread *thread, const uint32_t *args)
{
	return transfer_vector(thread, rt_call_number(thread), args);
}

/*
 * A pipe cannot have secure pages, so this copies. The descriptor says which way
 * the bytes go, and Linux must have no say in that: we must have seen it made.
 */
int32_t rt_vmsplice(struct rt_thread *thread, const uint32_t *args)
{
	if (args[3] || rt_descriptor_kind(args[0]) != RT_INTO_PIPE)
		return rt_unlisted(__NR_vmsplice, args[3]);
	return transfer_vector(thread, __NR_writev, args);
}

/* Reads the app's header, and starts Linux's with room for the data. */
static int32_t begin_message(struct rt_thread *thread, uint32_t from,
			     struct message *ours, struct vector *vector,
			     struct message *theirs, struct piece *flat)
{
	int32_t error = rt_get(*ours, from) ? 0 : -EFAULT;

	if (!error && ours->piece_count > MOST_PIECES)
		error = -EMSGSIZE;
	if (!error)
		error = read_vector(vector, ours->pieces, ours->piece_count);
	if (error)
		return error;
	flat->size = HAL_MIN(vector->left, RT_MOST_DATA);
	flat->base = rt_reserve(thread, flat->size);
	*theirs = (struct message){
		.name_size = ours->name ? HAL_MIN(ours->name_size,
						  RT_LONGEST_ADDRESS) :
					  0,
		.pieces = rt_send(thread, flat, sizeof(*flat)),
		.piece_count = 1,
		.control_size = ours->control ? HAL_MIN(ours->control_size,
							MOST_CONTROL) :
						0,
	};
	if (theirs->control_size)
		theirs->control = rt_reserve(thread, theirs->control_size);
	return 0;
}

/* Without the padding after each. Linux refuses a header with a wrong size. */
static bool send_control(uint32_t to, uint32_t from, uint32_t size)
{
	struct control_header header;

	if (!rt_zero(to, size))
		return false;
	for (uint32_t at = 0; at + sizeof(header) <= size;
	     at += (header.size + 3) & -4U) {
		if (!rt_get(header, from + at))
			return false;
		if (header.size < sizeof(header) || header.size > size - at)
			return rt_put_word(to + at, header.size);
		if (!rt_move(to + at, from + at, header.size))
			return false;
	}
	return true;
}

static int32_t send_message(struct rt_thread *thread, uint32_t descriptor,
			    uint32_t header, uint32_t flags)
{
	struct message ours, theirs;
	struct vector vector;
	struct piece flat;
	int32_t result =
		begin_message(thread, header, &ours, &vector, &theirs, &flat);

	if (!result && theirs.name_size)
		result = rt_send_address(thread, ours.name, theirs.name_size,
					 &theirs.name);
	if (result)
		return result;
	if (ours.control && ours.control_size > MOST_CONTROL)
		return -ENOBUFS;
	if (!consume(&vector, flat.base, flat.size, false) ||
	    !send_control(theirs.control, ours.control, theirs.control_size))
		return -EFAULT;
	result = rt_ask(__NR_sendmsg,
			RT_ARGS(descriptor,
				rt_send(thread, &theirs, sizeof(theirs)),
				flags));
	if (result > (int32_t)flat.size)
		rt_lied(__NR_sendmsg);
	return result;
}

int32_t rt_sendmsg(struct rt_thread *thread, const uint32_t *args)
{
	return send_message(thread, args[0], args[1], args[2]);
}

/* Each entry is a header, and then the size that was sent. */
int32_t rt_sendmmsg(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t first_free = thread->bounce_next;
	uint32_t done = 0, entry = args[1];

	for (; done < HAL_MIN(args[2], MOST_PIECES); done++) {
		int32_t result = send_message(thread, args[0], entry, args[3]);

		entry += sizeof(struct message);
		if (result < 0 || !rt_put(entry, result))
			return so_far(done, result < 0 ? result : -EFAULT);
		entry += sizeof(result);
		thread->bounce_next = first_free;
	}
	return (int32_t)done;
}

/* The app will follow these sizes, and use these descriptors. */
static void check_control(struct rt_thread *thread, const uint32_t *words,
			  uint32_t size)
{
	const uint32_t header_words = sizeof(struct control_header) / 4;

	for (uint32_t at = 0; 4 * (at + header_words) <= size;) {
		const struct control_header header = { words[at], words[at + 1],
						       words[at + 2] };

		if (header.size < sizeof(header) || header.size > size - 4 * at)
			rt_lied(__NR_recvmsg);
		if (header.level == SOL_SOCKET && header.type == SCM_RIGHTS)
			for (uint32_t i = header_words; i < header.size / 4;
			     i++)
				rt_descriptor_opened(thread, words[at + i],
						     RT_PLAIN);
		at += (header.size + 3) / 4;
	}
}

int32_t rt_recvmsg(struct rt_thread *thread, const uint32_t *args)
{
	struct message ours, asked, got;
	uint32_t control[MOST_CONTROL / 4], header;
	struct vector vector;
	struct piece flat;
	int32_t result =
		begin_message(thread, args[1], &ours, &vector, &asked, &flat);

	if (result)
		return result;
	if (ours.name)
		asked.name = rt_reserve(thread, asked.name_size);
	header = rt_send(thread, &asked, sizeof(asked));
	result = rt_ask(__NR_recvmsg, RT_ARGS(args[0], header, args[2]));
	if (result < 0)
		return result;

	if ((result > (int32_t)flat.size && !(args[2] & MSG_TRUNC)) ||
	    !rt_get(got, header) || got.name_size > RT_LONGEST_ADDRESS ||
	    got.control_size > asked.control_size ||
	    !rt_read(control, asked.control, got.control_size))
		rt_lied(__NR_recvmsg);
	check_control(thread, control, got.control_size);
	if (ours.name)
		ours.name_size = got.name_size;
	ours.control_size = got.control_size;
	ours.flags = got.flags;
	return consume(&vector, flat.base, HAL_MIN((uint32_t)result, flat.size),
		       true) &&
			       rt_move(ours.name, asked.name,
				       HAL_MIN(got.name_size,
					       asked.name_size)) &&
			       rt_write(ours.control, control,
					got.control_size) &&
			       rt_put(args[1], ours) ?
		       result :
		       -EFAULT;
}
