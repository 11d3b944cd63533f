// SPDX-License-Identifier: BSD-2-Clause
/* The app picks a place and then a spelling, so it knows what each path means. */
#include <stdio.h>

#include "model.h"

#define STATX_BYTES 256
#define SIZE_IN_STATX 40

/* NULL while only Linux knows it. */
static const struct place *current;
/* What the app has made in /tmp, for each place. */
static struct content *made[PLACES];

#define MADE(place) made[(place)-places]

void paths_begin(void)
{
	current = kernel_is_smooth ? place_named("/home") : NULL;
	MADE(place_named("/tmp")) = content_new(true);
}

/* What follows the folder in the path, or NULL. */
static const char *below(const char *path, const struct place *folder)
{
	const size_t size = strlen(folder->path);

	return !strncmp(path, folder->path, size) && path[size] == '/' ?
		       path + size :
		       NULL;
}

static enum kind kind_of(const struct place *place, bool changes_it)
{
	if (may_read && !strncmp(place->path, "/tmp", 4) &&
	    (changes_it || MADE(place)))
		return TEMPORARY;
	switch (place->kind) {
	case SEALED:
	case TEMPORARY:
	case NOTHING:
		return may_read ? place->kind : ORDINARY;
	case SCREEN:
		return may_draw ? place->kind : ORDINARY;
	default:
		return place->kind;
	}
}

static uint32_t spell(const struct place *place, const struct place *base,
		      uint32_t to)
{
	static const char *const slashes[] = { "/",  "/",   "/",
					       "//", "/./", "/up/../" };
	const char *rest = place->path;
	char text[1024] = "", *end = text;

	/* Only one spelling of this is promised. */
	if (place->kind == RANDOM) {
		memory_put(to, rest, strlen(rest) + 1);
		return to;
	}
	if (base && below(rest, base)) {
		rest = below(rest, base);
		end = stpcpy(end, ".");
	} else if (base) {
		end = stpcpy(end, ".");
		for (const char *at = base->path; *at; at++)
			end = stpcpy(end, *at == '/' ? "/.." : "");
	}
	for (; *rest; rest++) {
		if (*rest == '/')
			end = stpcpy(end, FUZZ_PICK(step, slashes));
		else
			*end++ = *rest;
	}
	memory_put(to, text, end - text + 1);
	return to;
}

static uint32_t from_here(const struct place *place, uint32_t to)
{
	return spell(place, ONE_IN(3) ? NULL : current, to);
}

struct path {
	uint32_t folder, text;
};

static struct path from_anywhere(const struct place *place, uint32_t to)
{
	const uint32_t descriptor = any_descriptor();
	const struct opened *opened = opened_at(descriptor);

	if (opened && opened->folder && !self->is_vforked)
		return (struct path){ descriptor,
				      spell(place, opened->folder, to) };
	return (struct path){ HERE, from_here(place, to) };
}

/* A file is sealed if the runtime describes it without asking Linux. */
static struct content *sealed_content(uint32_t descriptor)
{
	const unsigned int calls = kernel_calls;
	const uint32_t to = output(SMALL, sizeof(struct facts));
	struct facts facts;

	if (CALL(fstat64, descriptor, to) || kernel_calls != calls)
		return NULL;
	memory_get(&facts, to, sizeof(facts));
	for (unsigned int i = DOCUMENT; i < SEALED_END; i++)
		if (facts.short_inode == (0x80000000 | i))
			return &contents[i];
	return NULL;
}

static void open_temporary(const struct place *place, uint32_t flags,
			   struct opened *opened)
{
	const bool is_there_or_is_made =
		MADE(place) ? !(flags & O_EXCL) : flags & O_CREAT;

	if (flags & __O_TMPFILE) {
		opened->content = content_new(false);
		return;
	}
	RULE(is_there_or_is_made);
	opened->content = MADE(place) = MADE(place) ?: content_new(false);
	if (flags & O_TRUNC)
		content_resize(opened->content, 0);
	if (opened->content->is_folder) {
		opened->folder = place;
		opened->content = NULL;
	}
}

static void learn(const struct place *place, uint32_t flags,
		  uint32_t descriptor, struct opened *opened)
{
	if (opened->kind == TEMPORARY)
		open_temporary(place, flags, opened);
	else if (opened->kind == LISTED || opened->kind == MISSING ||
		 opened->kind == SCREEN)
		opened->content = place->content;
	else if (opened->kind == ABOVE_LISTED)
		opened->folder = self->is_vforked ? NULL : place;
	else if (may_read && opened->kind != RANDOM && !self->is_vforked)
		opened->content = sealed_content(descriptor);
	opened->is_outlet = opened->kind == WRITABLE && flags & O_ACCMODE;
	opened->is_touch = opened->kind == POINTER && may_draw &&
			   !(flags & O_DIRECTORY) && !self->is_vforked;
}

static uint32_t any_flags(const struct place *place)
{
	if (place->kind == SCREEN || (place->kind == TEMPORARY && ONE_IN(2)))
		return place->kind == SCREEN ? O_RDWR : O_RDWR | O_CREAT;
	if (place->kind == RANDOM || !(theme & (TMP | LEAKS) || ONE_IN(4)))
		return O_RDONLY;
	return ANY_OF(O_RDONLY, O_RDONLY, O_RDWR, O_WRONLY, O_NONBLOCK,
		      O_DIRECTORY, O_RDWR | O_CREAT | O_EXCL,
		      O_WRONLY | O_CREAT | O_TRUNC, O_RDWR | O_APPEND,
		      O_RDWR | O_TMPFILE);
}

static bool is_promised(const struct place *place, enum kind kind)
{
	return kind == LISTED || (kind == TEMPORARY && MADE(place)) ||
	       (kind == SEALED && place->content->is_readable && has_session());
}

void act_open(void)
{
	const struct place *place = any_place();
	const bool is_loader = loader_pc && ONE_IN(6);
	const uint32_t flags = is_loader ? O_RDONLY : any_flags(place);
	const enum kind kind = kind_of(place, flags & O_CREAT);
	const struct path path = from_anywhere(place, PATH(0));
	const bool must_work = is_smooth() && !flags &&
			       is_promised(place, kind) &&
			       (!is_loader || kind == LISTED);
	const bool is_listed = kind == LISTED || kind == MISSING;
	struct opened *opened;
	int32_t result;

	leave.is_loader = is_loader;
	result = path.folder == HERE && ONE_IN(2) ?
			 CALL(open, path.text, flags, 0600) :
			 CALL(openat, path.folder, path.text, flags, 0600);
	opened = opened_as(
		result,
		(struct opened){ kind, .flags = flags & (O_ACCMODE | O_APPEND |
							 O_NONBLOCK) });
	RULE(opened || !must_work);
	if (!opened && kind == TEMPORARY && !MADE(place) &&
	    place->kind != LISTED)
		RULE(CALL(access, spell(place, NULL, PATH(0)), 0) < 0);
	if (!opened)
		return;
	RULE(kind != UNLISTED);
	RULE(is_listed || !is_loader);
	learn(place, flags, result, opened);
	if (must_work && kind == SEALED)
		RULE(opened->content == place->content);
	if (kind == RANDOM || ONE_IN(2))
		act_read();
	else if (theme & (TMP | DEVICES) && opened->content)
		ONE_IN(2) ? act_write() : act_map();
}

void act_stat(void)
{
	const struct place *place = any_place();
	const enum kind kind = kind_of(place, false);
	const struct content *content =
		kind == TEMPORARY ? MADE(place) : place->content;
	const uint32_t flags = ANY_OF(0, AT_SYMLINK_NOFOLLOW);
	const uint32_t to = output(SMALL, STATX_BYTES);
	uint32_t size_at = to + offsetof(struct facts, size);
	const struct path path = from_anywhere(place, PATH(0));
	int32_t result;

	if (path.folder == HERE && ONE_IN(2)) {
		result = ASK(flags ? __NR_lstat64 : __NR_stat64, path.text, to);
	} else if (ONE_IN(2)) {
		result = CALL(fstatat64, path.folder, path.text, to, flags);
	} else {
		result = CALL(statx, path.folder, path.text, flags, 0x7ff, to);
		size_at = to + SIZE_IN_STATX;
	}
	RULE(!result || !is_smooth() || !is_promised(place, kind));
	if (result)
		return;
	RULE(kind != UNLISTED);
	/* Until it is opened, that a file is sealed is only Linux's word. */
	if (kind == LISTED || kind == TEMPORARY ||
	    (kind == SEALED && is_smooth()))
		RULE(content && peek(size_at) == content->size);
}

void act_look(void)
{
	const struct place *place = any_place();
	const enum kind kind = kind_of(place, false);
	const uint32_t path = from_here(place, PATH(0)), to = output(SMALL, 64);
	const int32_t result = ONE_IN(3) ? CALL(access, path, 0) :
			       ONE_IN(2) ? CALL(statfs, path, to) :
					   CALL(readlink, path, to, 64);

	RULE(result < 0 ||
	     (kind != UNLISTED && (kind != TEMPORARY || MADE(place))));
}

static void judge_change(enum kind kind, int32_t result)
{
	const bool changes_only_what_it_may = result < 0 || !may_read ||
					      kind == WRITABLE ||
					      kind == TEMPORARY;

	RULE(changes_only_what_it_may);
	RULE(result < 0 || kind != UNLISTED);
}

void act_change(void)
{
	const struct place *place = any_place();
	const enum kind kind = kind_of(place, true);
	const uint32_t number =
		ANY_OF(__NR_mkdir, __NR_mkdir, __NR_unlink, __NR_unlink,
		       __NR_rmdir, __NR_truncate, __NR_chmod, __NR_mknod);
	const uint32_t size = any_size();
	const int32_t result = ASK(number, from_here(place, PATH(0)), size, 0);

	judge_change(kind, result);
	if (result || kind != TEMPORARY)
		return;
	RULE(!MADE(place) == (number == __NR_mkdir));
	if (number == __NR_mkdir)
		MADE(place) = content_new(true);
	else if (number == __NR_truncate)
		content_resize(MADE(place), size);
	else if (number != __NR_chmod)
		MADE(place) = NULL;
}

static void move(const struct place *from, const struct place *to)
{
	RULE(MADE(from));
	if (from == to)
		return;
	MADE(to) = MADE(from);
	MADE(from) = NULL;
	for (const struct place *place = places; place < places + PLACES;
	     place++) {
		char path[64];

		if (!MADE(place) || !below(place->path, from))
			continue;
		snprintf(path, sizeof(path), "%s%s", to->path,
			 below(place->path, from));
		/* It has gone where the app has no name for it. */
		if (!place_named(path))
			end_input();
		move(place, place_named(path));
	}
}

void act_rename(void)
{
	const struct place *from = any_place(), *to = any_place();
	const struct path old = from_anywhere(from, PATH(0));
	const struct path new = from_anywhere(to, PATH(1));
	const int32_t result = CALL(renameat2, old.folder, old.text, new.folder,
				    new.text, ANY_OF(0, 0, 0, 1, 2));

	judge_change(kind_of(from, true), result);
	judge_change(kind_of(to, true), result);
	if (result)
		return;
	RULE((kind_of(from, true) == TEMPORARY) ==
	     (kind_of(to, true) == TEMPORARY));
	if (kind_of(from, true) == TEMPORARY)
		move(from, to);
}

void act_enter(void)
{
	const struct place *place = any_place();
	const uint32_t descriptor = any_descriptor();
	const struct opened *opened = opened_at(descriptor);
	char path[64] = "";

	if (ONE_IN(4)) {
		if (!CALL(fchdir, descriptor))
			current = opened ? opened->folder : NULL;
	} else if (!CALL(chdir, from_here(place, PATH(0)))) {
		current = place;
	}
	if (CALL(getcwd, output(SMALL, sizeof(path)), ANY_OF(2, sizeof(path))) >
		    0 &&
	    current && kind_of(current, true) == TEMPORARY) {
		memory_get(path, SMALL, sizeof(path) - 1);
		RULE(!strcmp(path, current->path));
	}
	if (ONE_IN(2))
		act_stat();
}

/* Paths of which nothing is promised, but that the runtime survives them. */
void act_stray(void)
{
	static const char *const parts[] = { "a",  "a/", "../",
					     "./", "/",	 "a/../" };
	const uint32_t size =
		ANY_OF(0, 9, 255, 256, 3790, 4085, 4094, 4095, 4096);
	const char *part = FUZZ_PICK(step, parts);
	char text[4097] = "";

	for (uint32_t i = 0; i < size; i++)
		text[i] = part[i % strlen(part)];
	memory_put(PATH(0), text, size + 1);
	CALL(fstatat64, ANY_OF(HERE, any_descriptor()),
	     ONE_IN(8) ? BAD_POINTER : PATH(0),
	     output(SMALL, sizeof(struct facts)), 0);
}
