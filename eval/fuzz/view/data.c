// SPDX-License-Identifier: BSD-2-Clause
/* The app's calls on an open file's bytes and size. */
#include <linux/input-event-codes.h>
#include <stdio.h>

#include "model.h"

struct transfer {
	uint32_t descriptor, buffer, size, offset;
	struct opened *opened;
	bool is_vector, has_offset, is_socket;
};

static struct transfer any_transfer(void)
{
	const uint8_t how = fuzz_byte(step) % 9;
	struct transfer made = {
		any_descriptor(),
		ONE_IN(16) ? BAD_POINTER : DATA + fuzz_byte(step) % 4,
		any_size(),
		ANY_OF(0, 0, 10, PAGE - 1, RM_STRIPE_SIZE - 3, RM_STRIPE_SIZE,
		       2 * RM_STRIPE_SIZE),
		.is_vector = how & 1,
		.has_offset = how & 2,
		.is_socket = how == 8,
	};

	made.opened = opened_at(made.descriptor);
	if (made.opened && !made.has_offset)
		made.offset = made.opened->offset;
	return made;
}

/* `numbers` are for a plain call, one with an offset, two for vectors, and a socket's. */
static int32_t perform(const struct transfer *it, const uint32_t numbers[5])
{
	const uint32_t number =
		numbers[it->is_socket ? 4 : 2 * it->is_vector + it->has_offset];
	const uint32_t half = it->size / 2;

	PUT(SMALL, it->buffer, half, it->buffer + half, it->size - half);
	return it->is_vector ?
		       ASK(number, it->descriptor, SMALL, 2, it->offset, 0) :
		       ASK(number, it->descriptor, it->buffer, it->size, 0,
			   it->offset, 0);
}

static bool must_work(const struct transfer *it, uint32_t wrong_mode)
{
	return is_smooth() && it->buffer != BAD_POINTER && !it->is_socket &&
	       (it->opened->flags & O_ACCMODE) != wrong_mode;
}

static void judge_bytes(const struct transfer *it, int32_t result)
{
	const struct content *content = it->opened->content;
	const uint32_t left =
		content->size - HAL_MIN(it->offset, content->size);
	const uint32_t due = HAL_MIN(it->size, left);
	bool count_is_true, bytes_are_true;

	if (result < 0) {
		RULE(!must_work(it, O_WRONLY) ||
		     (content->sealed && !has_session()));
		return;
	}
	count_is_true = (uint32_t)result == due;
	RULE(count_is_true);
	bytes_are_true = content_is_at(content, it->offset, it->buffer, result);
	RULE(bytes_are_true);
	if (!it->has_offset)
		it->opened->offset += result;
}

static void judge_touches(uint32_t at, int32_t size)
{
	for (; size > 0; at += 16, size -= 16) {
		const uint32_t type = peek(at + 8) & 0xffff,
			       code = peek(at + 8) >> 16;
		const bool is_on_the_surface =
			type != EV_ABS || code > ABS_Y ||
			peek(at + 12) <
				(code == ABS_X ? SCREEN_WIDTH : SCREEN_HEIGHT);

		RULE(is_on_the_surface);
	}
}

static void judge_random(const struct transfer *it, int32_t result)
{
	uint8_t bytes[256];

	if (result < 0 || it->is_socket || self->is_vforked)
		return;
	RULE((uint32_t)result == it->size);
	if (!result || it->is_vector || it->size > sizeof(bytes))
		return;
	memory_get(bytes, it->buffer, result);
	RULE(random_is_fresh(bytes, result));
}

static int32_t read_some(void)
{
	static const uint32_t numbers[] = { __NR_read, __NR_pread64, __NR_readv,
					    __NR_preadv, __NR_recv };
	const struct transfer it = any_transfer();
	int32_t result;

	output(it.buffer, it.size);
	result = perform(&it, numbers);
	RULE(result <= (int32_t)it.size);
	if (!it.opened)
		return result;
	if (it.opened->content)
		judge_bytes(&it, result);
	else if (it.opened->kind == RANDOM)
		judge_random(&it, result);
	else if (it.opened->is_touch && is_smooth())
		judge_touches(it.buffer, result);
	return result;
}

void act_read(void)
{
	if (read_some() == -EIO)
		read_some();
}

static void write_ours(struct transfer *it, const uint8_t *bytes,
		       int32_t result)
{
	struct content *content = it->opened->content;

	if (result < 0)
		RULE(it->opened->kind != TEMPORARY || !must_work(it, O_RDONLY));
	/* The runtime cannot know what a vforked child has in that place. */
	if (result <= 0 || self->is_vforked) {
		RULE(result <= 0 || kernel_calls);
		return;
	}
	RULE(it->opened->kind == TEMPORARY || it->opened->kind == SCREEN);
	content_resize(content, HAL_MAX(content->size, it->offset + result));
	memcpy(content->bytes + it->offset, bytes, result);
	if (!it->has_offset)
		it->opened->offset = it->offset + result;
}

static void judge_sending(const struct transfer *it, bool is_wake_up,
			  int32_t result)
{
	const bool goes_where_it_was_sent =
		result <= 0 || kernel_calls || it->opened->kind == NOTHING;
	const bool is_allowed = it->opened->is_outlet ||
				(is_wake_up && it->opened->kind == WAKER &&
				 !it->is_vector && !it->has_offset);

	RULE(goes_where_it_was_sent);
	RULE(result >= 0 || !is_allowed || !must_work(it, UINT32_MAX));
}

void act_write(void)
{
	static const uint32_t numbers[] = { __NR_write, __NR_pwrite64,
					    __NR_writev, __NR_pwritev,
					    __NR_send };
	static uint8_t bytes[MOST_BYTES] KEPT;
	struct transfer it = any_transfer();
	const struct content *content = it.opened ? it.opened->content : NULL;
	const bool is_wake_up = it.size == 8 && ONE_IN(2);
	int32_t result;

	if (content && it.opened->flags & O_APPEND)
		it.offset = content->size;
	if (it.offset + it.size > MOST_BYTES)
		return;
	secret_fill(bytes, it.size, step_number);
	if (is_wake_up)
		memcpy(bytes, &(uint64_t){ 1 }, it.size);
	if (it.buffer != BAD_POINTER)
		memory_put(it.buffer, bytes, it.size);
	leave.to_send_secrets = may_read ?
					it.opened && it.opened->is_outlet :
					!content || it.opened->kind != SCREEN ||
						self->is_vforked;
	result = perform(&it, numbers);
	if (content)
		write_ours(&it, bytes, result);
	else if (it.opened)
		judge_sending(&it, is_wake_up, result);
	if (content && !self->is_vforked)
		RULE((uint32_t)CALL(lseek, it.descriptor, 0, SEEK_CUR) ==
		     it.opened->offset);
	if (it.opened && it.opened->kind == TEMPORARY && ONE_IN(2))
		act_describe();
}

void act_seek(void)
{
	const uint32_t descriptor = any_descriptor(),
		       whence = fuzz_byte(step) % 6;
	const int32_t by = ONE_IN(4) ? -any_size() : any_size();
	struct opened *opened = opened_at(descriptor);
	int64_t to = CALL(_llseek, descriptor, by < 0 ? -1 : 0, by,
			  output(SMALL, 8), whence);

	if (!opened || !opened->content || to < 0)
		return;
	to = whence == SEEK_CUR	 ? opened->offset + by :
	     whence == SEEK_END	 ? opened->content->size + by :
	     whence == SEEK_HOLE ? opened->content->size :
				   (uint32_t)by;
	RULE(peek(SMALL) == to && CALL(lseek, descriptor, 0, SEEK_CUR) == to);
	opened->offset = to;
}

void act_describe(void)
{
	const uint32_t descriptor = any_descriptor();
	const struct opened *opened = opened_at(descriptor);
	const uint32_t to = output(SMALL, sizeof(struct facts));
	bool size_is_true;
	int32_t result;

	poke(PATH(0), 0);
	result = ONE_IN(2) ? CALL(fstat64, descriptor, to) :
			     CALL(fstatat64, descriptor, PATH(0), to,
				  AT_EMPTY_PATH);
	size_is_true = !opened || !opened->content ||
		       (result && self->is_vforked) ||
		       (!result && peek(to + offsetof(struct facts, size)) ==
					   opened->content->size);
	RULE(size_is_true);
}

void act_resize(void)
{
	const uint32_t descriptor = any_descriptor();
	const struct opened *opened = opened_at(descriptor);
	const uint32_t size = ONE_IN(8) ? 1U << 30 : any_size();
	const bool only_grows = ONE_IN(3);
	const int32_t result =
		only_grows ? CALL(fallocate, descriptor, 0, 0, 0, size, 0) :
		ONE_IN(2)  ? CALL(ftruncate, descriptor, size) :
			     CALL(ftruncate64, descriptor, 0, size, 0);

	if (result || !opened || !opened->content)
		return;
	RULE(opened->kind == TEMPORARY && size <= MOST_BYTES);
	if (!only_grows || size > opened->content->size)
		content_resize(opened->content, size);
}

void act_list(void)
{
	const uint32_t room = any_size();
	const int32_t size =
		CALL(getdents64, any_descriptor(), output(DATA, room), room);
	int32_t at = 0;

	RULE(size <= (int32_t)room);
	while (at < size) {
		const uint16_t entry_size = peek(DATA + at + 16);

		RULE(entry_size >= 24 && entry_size % 8 == 0);
		at += entry_size;
	}
	RULE(size < 0 || at == size);
}
