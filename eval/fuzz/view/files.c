// SPDX-License-Identifier: BSD-2-Clause
/* Linux's descriptors and its file system, which has no links and never changes. */
#include "model.h"

static const struct place nameless = { "", ORDINARY, 0, NULL };
static const struct place *current;
/* The process's, and then each vforked child's. */
static const struct place *tables[1 + THREADS][DESCRIPTORS];

static const struct place **table_of(const struct thread *thread)
{
	return tables[thread->is_vforked ? 1 + thread->number : 0];
}

void files_begin(void)
{
	current = place_named("/home");
	for (unsigned int stream = 0; stream < 3; stream++)
		files_open(NULL);
}

void files_inherit(const struct thread *child)
{
	memcpy(table_of(child), tables[0], sizeof(tables[0]));
}

const struct place *files_at(uint32_t descriptor)
{
	return descriptor < DESCRIPTORS ? table_of(self)[descriptor] : NULL;
}

static int32_t open_from(uint32_t lowest, const struct place *place)
{
	while (files_at(lowest))
		lowest++;
	if (lowest >= DESCRIPTORS)
		return -EMFILE;
	table_of(self)[lowest] = place;
	return lowest;
}

int32_t files_open(const struct place *place)
{
	return open_from(0, place ?: &nameless);
}

static const struct place *look_up(uint32_t folder, uint32_t address)
{
	const struct place *base = folder == HERE ? current : files_at(folder);
	char given[1024], path[2048] = "", *rest;
	const struct place *found;

	memory_get(given, address, sizeof(given));
	given[sizeof(given) - 1] = '\0';
	if (given[0] != '/' && (!base || !base->path[0]))
		return NULL;
	if (given[0] != '/' && base->path[1])
		strcpy(path, base->path);
	for (char *part = strtok_r(given, "/", &rest); part;
	     part = strtok_r(NULL, "/", &rest)) {
		if (!strcmp(part, ".."))
			*(strrchr(path, '/') ?: path) = '\0';
		else if (strcmp(part, "."))
			strcat(strcat(path, "/"), part);
	}
	found = kernel_cheats(8) ? any_place() :
				   place_named(path[0] ? path : "/");
	return found && found->kind != MISSING ? found : NULL;
}

static const struct content *stored(const struct place *place)
{
	const struct content *content = place->content ?: &contents[PLAIN];

	return content->sealed ?: content;
}

static int32_t describe(const struct place *place, uint32_t to)
{
	struct facts facts = { .mode = S_IFREG };

	if (!place)
		return -ENOENT;
	if (place->kind == FOLDER || place->kind == ABOVE_LISTED)
		facts.mode = S_IFDIR;
	else if (place->kind >= SCREEN || place == &nameless)
		facts.mode = S_IFCHR;
	facts.size = stored(place)->size;
	memory_put(to, &facts, sizeof(facts));
	kernel_spoil(to, sizeof(facts));
	return 0;
}

static int32_t read_at(const struct place *place, uint32_t to, uint32_t size,
		       uint32_t offset)
{
	const bool spares_its_parents_requests =
		is_bounce(to) || has_session() || kernel_has_lied;
	const struct content *content = stored(place);

	RULE(spares_its_parents_requests);
	if (kernel_lies())
		offset += ANY_OF(PAGE, RM_SEALED_STRIPE_SIZE, -offset);
	offset = HAL_MIN(offset, content->size);
	size = HAL_MIN(size, content->size - offset);
	if (size > 1 && ONE_IN(16))
		size /= 2;
	if (memory_reach(to, size, RM_SHIELD_WRITE) < size)
		return -EFAULT;
	memory_put(to, content->bytes + offset, size);
	if (size) {
		const uint32_t at = ONE_IN(2) ? fuzz_word(step) % size : 0;

		kernel_spoil(to + at, size - at);
	}
	return size;
}

static int32_t give_current(uint32_t to, uint32_t room)
{
	const char *path = (kernel_lies() ? any_place() : current)->path;
	const uint32_t size = strlen(path) + 1;

	if (size > room)
		return -ERANGE;
	memory_put(to, path, size);
	kernel_spoil(to, size);
	return size;
}

static int32_t enter(const struct place *place)
{
	if (!place || !place->path[0])
		return -ENOENT;
	current = place;
	return 0;
}

static int32_t close_range(uint32_t first, uint32_t last)
{
	for (; first <= last && first < DESCRIPTORS; first++)
		table_of(self)[first] = NULL;
	return 0;
}

/* A write takes all that it is given. */
static int32_t use(const struct place *place, uint32_t number,
		   const uint32_t *args)
{
	switch (number) {
	case __NR_close:
		return close_range(args[0], args[0]);
	case __NR_dup:
		return open_from(0, place);
	case __NR_dup3:
	case __NR_dup2:
		if (args[1] >= DESCRIPTORS)
			return -EBADF;
		table_of(self)[args[1]] = place;
		return args[1];
	case __NR_fcntl64:
		return args[1] == F_DUPFD || args[1] == F_DUPFD_CLOEXEC ?
			       open_from(args[2], place) :
			       0;
	case __NR_fstat64:
		return describe(place, args[1]);
	case __NR_fchdir:
		return enter(place);
	case __NR_ioctl:
		return drivers_control(place, args);
	case __NR_recv:
		return kernel_lies() ? read_at(&nameless, args[1], args[2], 0) :
				       -ENOTSOCK;
	case __NR_read:
		return read_at(place, args[1], args[2], 0);
	case __NR_pread64:
		return read_at(place, args[1], args[2], args[4]);
	case __NR_readv:
	case __NR_preadv:
		return read_at(place, peek(args[1]), peek(args[1] + 4), 0);
	case __NR_writev:
	case __NR_pwritev:
		return peek(args[1] + 4) & INT32_MAX;
	default:
		return args[2];
	}
}

bool files_call(uint32_t number, const uint32_t *args, int32_t *result)
{
	const struct place *place = files_at(args[0]);

	switch (number) {
	case __NR_open:
	case __NR_openat:
		place = number == __NR_open ? look_up(HERE, args[0]) :
					      look_up(args[0], args[1]);
		*result = place ? files_open(place) : -ENOENT;
		return true;
	case __NR_faccessat:
		*result = look_up(args[0], args[1]) ? 0 : -ENOENT;
		return true;
	case __NR_fstatat64:
		*result = describe(look_up(args[0], args[1]), args[2]);
		return true;
	case __NR_chdir:
		*result = enter(look_up(HERE, args[0]));
		return true;
	case __NR_getcwd:
		*result = give_current(args[0], args[1]);
		return true;
	case __NR_close_range:
		*result = close_range(args[0], args[1]);
		return true;
	case __NR_close:
	case __NR_dup:
	case __NR_dup2:
	case __NR_dup3:
	case __NR_fcntl64:
	case __NR_fstat64:
	case __NR_fchdir:
	case __NR_ioctl:
	case __NR_recv:
	case __NR_read:
	case __NR_pread64:
	case __NR_readv:
	case __NR_preadv:
	case __NR_send:
	case __NR_write:
	case __NR_pwrite64:
	case __NR_writev:
	case __NR_pwritev:
		*result = place ? use(place, number, args) : -EBADF;
		return true;
	default:
		return false;
	}
}
