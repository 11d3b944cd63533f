/* SPDX-License-Identifier: BSD-2-Clause */
/* What the parts of the view know of each other. */
#ifndef RT_VIEW_PARTS_H
#define RT_VIEW_PARTS_H

#include <abi/commands.h>
#include <abi/files.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/stat.h>
#include <rushmore/status.h>

#include "../access.h"
#include "../calls.h"
#include "../descriptors.h"
#include "../regions.h"
#include "view.h"

/* The most that is kept of a path, with its NUL. */
#define RT_SHORT_PATH 256
/* Of a file that Linux has, and that is checked or decrypted on its way. */
#define RT_BLOCK RM_STRIPE_SIZE
#define RT_HERE ((uint32_t)AT_FDCWD)

/* view.c */
extern const struct rm_manifest *rt_manifest;
#define RT_MAY(right) (rt_manifest->flags & RM_MANIFEST_##right)
/* The app's call, but as call `number` and with these arguments. */
int32_t rt_perform_as(struct rt_thread *thread, uint32_t number,
		      const uint32_t *args);

/* names.c. A path, as the app means it. Linux has no say in that. */
struct rt_name {
	enum rt_name_kind {
		RT_ORDINARY,
		RT_LISTED,
		/* A folder that has something of the file list's below it. */
		RT_ABOVE_LISTED,
		/* In a listed folder, but not itself listed. */
		RT_UNLISTED,
		RT_TEMPORARY,
	} kind;
	bool is_writable;
	/* If it is listed. A temporary one may be, too. */
	uint32_t entry;
	/* What Linux is to be given for it. */
	uint32_t their_folder, their_path;
	/* With no "." or "..". It starts with '?' if its folder is unknown. */
	uint32_t size;
	char path[RM_FILE_MAX_NAME + 1];
};

#define RT_NO_ENTRY UINT32_MAX
int32_t rt_resolve(struct rt_thread *thread, uint32_t folder, uint32_t path,
		   bool changes_it, struct rt_name *name);
/* Whether the path is that folder, or is below it. */
bool rt_is_within(const char *path, const char *folder);
/* NULL if only Linux knows where it now is. */
void rt_set_folder(const char *path);
rt_handler rt_get_folder;

/* list.c */
extern struct rm_file_list rt_list;
void rt_list_start(uint32_t address);
void rt_classify(struct rt_name *name);
struct rm_file_entry rt_entry_at(uint32_t number);

/* files.c. One that the app has open, and that the runtime presents. */
struct rt_file {
	const struct rt_file_kind *kind;
	uint32_t flags, number;
	uint64_t offset;
	char path[RT_SHORT_PATH]; /* or its end */
};

/* For the length of one call, under the lock. */
struct rt_use {
	struct rt_source source;
	struct rt_file *file;
};

struct rt_facts {
	uint32_t mode, size, inode, device;
	int64_t changed; /* in seconds */
};

/* Any of these may be NULL. With no `describe`, Linux serves every call on it. */
struct rt_file_kind {
	struct rt_facts (*describe)(const struct rt_file *file);
	/* They return a count. A read is within the size, if it is no stream. */
	int32_t (*read)(struct rt_use *use, uint32_t to, uint32_t size,
			uint32_t offset);
	int32_t (*write)(struct rt_use *use, uint32_t from, uint32_t size,
			 uint32_t offset);
	int32_t (*resize)(struct rt_file *file, uint64_t size);
	/* These take the arguments of mmap2(), ioctl() and getdents64(). */
	int32_t (*map)(struct rt_use *use, const uint32_t *args);
	int32_t (*control)(struct rt_use *use, const uint32_t *args);
	int32_t (*list)(struct rt_use *use, const uint32_t *args);
	/* Once no descriptor names it. */
	void (*close)(struct rt_thread *thread, const struct rt_file *file);
	bool is_stream;
};

/* All of these need the lock. */
struct rt_file *rt_file_at(uint32_t descriptor);
/* Returns the descriptor, which may be an error. If it fails it closes that. */
int32_t rt_present(struct rt_thread *thread, int32_t descriptor,
		   struct rt_file file, const char *path);
/* A descriptor that is always ready, for a file that Linux knows nothing of. */
int32_t rt_stand_in(struct rt_thread *thread, uint32_t flags);
/* Moves a descriptor of the runtime's out of the app's way. Takes an error too. */
int32_t rt_hide(struct rt_thread *thread, int32_t descriptor,
		enum rt_descriptor owner);
/* Takes any number, and closes it only if it is still that owner's. */
void rt_close_hidden(struct rt_thread *thread, uint32_t descriptor,
		     enum rt_descriptor owner);
void rt_collect_files(struct rt_thread *thread);
bool rt_is_open(const struct rt_file_kind *kind, uint32_t number);

/* Fills RT_BLOCK bytes of writable zeros. */
typedef int32_t rt_fetcher(struct rt_use *use, uint32_t to, uint32_t block);
/* Serves a read from the last block that was fetched, or fetches others. */
int32_t rt_read_blocks(struct rt_use *use, rt_fetcher *fetch, uint32_t to,
		       uint32_t size, uint32_t offset);
void rt_forget_block(void);
/* For a fetcher that fails, if its place may yet be written to. */
void rt_abandon_block(void);
/* A private copy of the file, by way of its `read`. */
int32_t rt_map_by_reading(struct rt_use *use, const uint32_t *args);

/* by_descriptor.c and by_path.c: false if the call is none of theirs. */
bool rt_call_by_descriptor(struct rt_thread *thread, const uint32_t *args,
			   int32_t *result);
bool rt_call_by_path(struct rt_thread *thread, const uint32_t *args,
		     int32_t *result);

/* facts.c. As the thread's call, one of stat()'s kin, returns them. */
int32_t rt_give_facts(struct rt_thread *thread, struct rt_facts facts,
		      uint32_t to);
/* What Linux says. The path is in its memory, or is 0 for the descriptor's own. */
int32_t rt_linux_facts(struct rt_thread *thread, uint32_t descriptor,
		       uint32_t path, uint32_t flags, struct rt_facts *facts);

/* open.c */
int32_t rt_open_name(struct rt_thread *thread, const struct rt_name *name,
		     uint32_t flags, uint32_t mode);

/* interpreter.c: whether libc's loader is making the call. */
bool rt_is_loader(const struct rt_thread *thread);

/* listed.c. Each kind's opener needs the lock, and works as rt_present() does. */
int32_t rt_open_listed(struct rt_thread *thread, int32_t descriptor,
		       const struct rt_name *name, uint32_t flags);
struct rt_facts rt_listed_facts(uint32_t entry);

/* sealed.c. A file that is not sealed stays as it is. */
int32_t rt_open_sealed(struct rt_thread *thread, int32_t descriptor,
		       const struct rt_name *name, uint32_t flags);
/* Gives a sealed file its plain size, and says whether it is one. */
bool rt_amend_facts(struct rt_thread *thread, const struct rt_name *name,
		    struct rt_facts *facts);

/* tmp.c. All need the lock. */
bool rt_tmp_facts(const char *path, struct rt_facts *facts);
/* The error for a path that names nothing. */
int32_t rt_tmp_missing(const char *path);
/* With no path, it has no name. */
int32_t rt_tmp_open(struct rt_thread *thread, const char *path, uint32_t flags,
		    uint32_t mode);
int32_t rt_tmp_make_folder(const char *path, uint32_t mode);
int32_t rt_tmp_remove(const char *path, bool is_folder);
int32_t rt_tmp_rename(const char *from, const char *to, bool may_replace);
int32_t rt_tmp_resize(const char *path, uint64_t size);
void rt_tmp_unmapped(uint32_t address, uint32_t size);

/* screen.c and touch.c */
int32_t rt_open_screen(struct rt_thread *thread, uint32_t flags);
/* Before each of the app's calls, without the lock. */
void rt_screen_before_call(struct rt_thread *thread, const uint32_t *args);
int32_t rt_open_touch(struct rt_thread *thread, const struct rt_name *name,
		      uint32_t flags, bool spans_panel);

/* channel.c. These need the lock. The first gives a payload's place. */
enum rushmore_status rt_payload(struct rt_thread *thread, uint32_t *payload);
struct rt_request {
	enum rm_command command;
	const void *args;
	uint32_t args_size, payload_size;
	void *result;
	uint32_t result_size;
};

enum rushmore_status rt_request(struct rt_thread *thread,
				const struct rt_request *request);

/* guard.c */
static inline bool rt_is_guarded(void)
{
	return RT_MAY(READ) && RM_DEFENDS(leaks);
}

void rt_guard_start(struct rt_thread *thread);
/* False if the call may go on. */
bool rt_guard_refuses(struct rt_thread *thread, const uint32_t *args,
		      int32_t *result);
/* After a call that may have made descriptors. */
void rt_guard_learn(struct rt_thread *thread, const uint32_t *args,
		    int32_t result);
/* 0, or else it leaves a note and returns -EACCES. */
int32_t rt_guard_name(struct rt_thread *thread, const struct rt_name *name);

/* notes.c. One line, from pieces, for standard error and rushmore-status. */
void rt_note_pieces(struct rt_thread *thread, const char *const *pieces);
#define rt_note_locked(thread, ...) \
	rt_note_pieces(thread, (const char *const[]){ __VA_ARGS__, NULL })
#define rt_note(thread, ...) \
	(rt_lock(), rt_note_locked(thread, __VA_ARGS__), rt_unlock())
const char *rt_status_text(enum rushmore_status status);
/* unlisted.c. NULL if Linux has no such call, or the runtime has it. */
const char *rt_unlisted_name(uint32_t number);

#endif
