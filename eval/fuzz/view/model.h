/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The view's fuzzer. An app keeps its own record of what each path and descriptor
 * is, and judges what it gets by that. Threads, memory and lies are runtime/'s.
 */
#ifndef FUZZ_VIEW_MODEL_H
#define FUZZ_VIEW_MODEL_H

#define O_DIRECTORY 040000 /* on ARM */
#include <abi/commands.h>
#include <abi/files.h>
#include <abi/wire.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <sys/stat.h>

#include "../runtime/harness.h"

#define DESCRIPTORS 1024
#define FIRST_HIDDEN 960
#define HERE ((uint32_t)AT_FDCWD)
#define SCREEN_WIDTH 40
#define SCREEN_HEIGHT 30
#define SCREEN_SIZE (4 * SCREEN_WIDTH * SCREEN_HEIGHT)
/* Of any file. It is more than two stripes, and more than /tmp first gives. */
#define MOST_BYTES 0x14000U

/* Each thread's own. */
#define PATH(second) (BUFFERS(self->number) + 0x2000 * (second))
#define SMALL (BUFFERS(self->number) + 0x6000)
#define DATA (LARGE_BUFFER + 0x40000 * self->number)
#define BAD_POINTER 0x10

/* As Linux has it on ARM. */
struct facts {
	uint32_t device[3], short_inode, mode, rest[7];
	uint64_t size, more[6];
};

/* An input keeps to one of these or to all, so that its steps bear on each other. */
enum theme {
	LISTS = 1,
	SEALS = 2,
	TMP = 4,
	DEVICES = 8,
	LEAKS = 16,
	ALL = 31,
};

/* contents.c */
struct content {
	uint8_t *bytes;
	uint32_t size;
	uint32_t first_code_page, code_pages;
	bool is_folder, is_readable;
	/* As Linux has it, if it is sealed. */
	struct content *sealed;
};

enum {
	LOADER,
	LIBRARY,
	FONT,
	LISTED_FILES,
	DOCUMENT = LISTED_FILES,
	LETTER,
	PICTURE,
	SEALED_END,
	PLAIN = SEALED_END,
	PIXELS,
	CONTENTS,
};

extern struct content contents[CONTENTS];
void contents_begin(void);
/* An empty one, for /tmp. */
struct content *content_new(bool is_folder);
void content_resize(struct content *content, uint32_t size);
bool content_is_at(const struct content *content, uint32_t offset,
		   uint32_t address, uint32_t size);
/* Any eight of its bytes have a run of markers. */
void secret_fill(uint8_t *to, uint32_t size, uint8_t salt);

static inline const struct rm_content_preamble *
preamble_of(const struct content *content)
{
	return (const void *)content->sealed->bytes;
}

/* places.c. Every path that Linux has, and what it is to an app with all rights. */
enum kind {
	ORDINARY,
	FOLDER,
	WRITABLE,
	LISTED,
	/* Listed, but Linux does not have it. */
	MISSING,
	ABOVE_LISTED,
	UNLISTED,
	SEALED,
	TEMPORARY,
	SCREEN,
	POINTER,
	NOTHING,
	RANDOM,
	DRIVER,
	/* These have no path. */
	WAKER,
	SOCKET,
};

struct place {
	const char *path;
	enum kind kind;
	unsigned int themes;
	struct content *content;
};

#define PLACES 29
#define LOADER_PATH "/lib/ld.so"
extern const struct place places[PLACES];
const struct place *place_named(const char *path);
const struct place *any_place(void);
/* Puts the signed list there, in one page. */
void list_put(uint32_t address, uint32_t streams);
/* Which page of which file has that hash. NULL if there is no such hash. */
const struct content *list_hashed(uint32_t number, uint32_t *page);

/* start.c */
extern enum theme theme;
extern bool may_read, may_draw;
extern uint32_t streams;
/* In the interpreter's code, or 0. */
extern uint32_t loader_pc;

/* kernel.c */
/* For the whole input, Linux neither lies nor fails. */
extern bool kernel_is_smooth;
/* In this step. */
extern unsigned int kernel_calls;
/* For a lie that is worth telling often, whatever the mood of a dishonest Linux. */
bool kernel_cheats(unsigned int chances);

/* files.c: the kernel's. */
void files_begin(void);
void files_inherit(const struct thread *child);
/* NULL unless it is open. */
const struct place *files_at(uint32_t descriptor);
int32_t files_open(const struct place *place);
/* False if the call is none of its own. */
bool files_call(uint32_t number, const uint32_t *args, int32_t *result);

/* drivers.c: the kernel's, for the TEE and the pointer. */
int32_t drivers_control(const struct place *device, const uint32_t *args);
void drivers_move_pointer(void);
void drivers_map(uint32_t descriptor, uint32_t address);
/* Perhaps delivers a request that it has held back. */
void drivers_catch_up(void);

/* monitor.c and service.c: the secure world. */
#define SESSION 7
bool has_session(void);
void mac_of(uint8_t *mac, uint8_t direction, const void *body, uint32_t size);
/* False if there is no reply. */
bool service_serve(union rm_wire_message *message, const uint8_t *payload,
		   uint32_t size);
extern uint8_t panel[SCREEN_SIZE];

/* app.c */
extern bool is_forked;
/* What the app allows of its next call, and no longer. */
extern struct leave {
	bool to_send_secrets, to_make_code, to_end, is_loader;
} leave;
/* What a register holds that is not an argument. */
extern uint32_t stale_word;

int32_t app_ask(uint32_t number, const uint32_t *args, size_t size);
#define ASK(number, ...)                                   \
	app_ask(number, (const uint32_t[]){ __VA_ARGS__ }, \
		sizeof((const uint32_t[]){ __VA_ARGS__ }))
#define CALL(name, ...) ASK(__NR_##name, __VA_ARGS__)
/* Names memory that the next call may write, and returns its address. */
uint32_t output(uint32_t address, uint32_t size);
uint32_t any_size(void);

/* Whether a call that should work must. */
static inline bool is_smooth(void)
{
	return kernel_is_smooth && !self->is_vforked;
}

/* descriptors.c: the app's. */
struct opened {
	enum kind kind;
	/* If the runtime knows its path. */
	const struct place *folder;
	/* If its bytes are promised. */
	struct content *content;
	uint32_t flags;
	uint64_t offset;
	bool is_outlet, is_touch;
};

/* NULL unless it is open. */
struct opened *opened_at(uint32_t descriptor);
/* Takes an error too, and then returns NULL. */
struct opened *opened_as(int32_t descriptor, struct opened opened);
void descriptors_inherit(const struct thread *child);
void descriptors_check(void);
void close_descriptor(uint32_t descriptor);

/* paths.c */
void paths_begin(void);

/* mappings.c */
void mappings_check(void);

/* The app's actions, by file. */
typedef void action(void);
action act_close, act_close_range, act_dup, act_make, act_set_flags;
action act_open, act_stat, act_look, act_change, act_rename, act_enter,
	act_stray;
action act_read, act_write, act_seek, act_describe, act_resize, act_list;
action act_map, act_unmap, act_store;
action act_control, act_wait;
action act_leak;
action act_clone, act_exit;

#endif
