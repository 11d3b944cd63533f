/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Calls a module: signed code in the secure world's sandbox.
 *
 *	struct rushmore_module *vault;
 *	struct rushmore_invocation call = { "check", .buffers = { { pin, 4, RUSHMORE_IN } } };
 *
 *	if (!(status = rushmore_register(rm, "vault", NULL, &vault)))
 *		status = rushmore_call_module(vault, &call);
 *
 * The app's manifest must name the module: sign it with --module. A process has one
 * instance of each module, so register each once. Calls on it take turns.
 */
#ifndef RUSHMORE_MODULES_H
#define RUSHMORE_MODULES_H

#include <rushmore.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUSHMORE_MAX_BUFFERS 8
#define RUSHMORE_MODULE_FOLDER "/mnt/modules"

struct rushmore_module;

/* What a module asks of its app. Linux can read all of it, and change the data. */
struct rushmore_call_out {
	uint32_t command, words[4];
	void *data;
	size_t size; /* of what the module sent */
	size_t room; /* for an answer, in `data` */
	/* The handler sets these. */
	size_t answer_size;
	uint32_t value;
};

struct rushmore_module_options {
	/* The module gets its status. It cannot call this module: that gives E_CALL_OUT. */
	enum rushmore_status (*handler)(void *context,
					struct rushmore_call_out *call);
	void *context;
	/* Where the module's saved data is kept, in a folder of its name. NULL for the above. */
	const char *folder;
};

/* Starts this app's instance. `options` may be NULL. E_SERVICE_DENIED, E_NO_SERVICE. */
enum rushmore_status
rushmore_register(struct rushmore *rm, const char *name,
		  const struct rushmore_module_options *options,
		  struct rushmore_module **module);

/* Wipes the instance. Call it before rushmore_disconnect(). NULL is ignored. */
void rushmore_unregister(struct rushmore_module *module);

enum rushmore_direction {
	RUSHMORE_IN = 1,
	RUSHMORE_OUT = 2,
	RUSHMORE_IN_OUT = 3,
};

/* Linux sees only its size, unless the app is unshielded. */
struct rushmore_buffer {
	void *bytes;
	size_t size; /* with RUSHMORE_OUT, it becomes the size that came back */
	enum rushmore_direction direction;
};

struct rushmore_invocation {
	const char *entry;
	uint32_t words[4]; /* authenticated, but Linux can read them */
	/* Up to the first that has no direction, and 16 MiB in all. */
	struct rushmore_buffer buffers[RUSHMORE_MAX_BUFFERS];
	uint32_t value; /* out, and as the words are */
};

/*
 * Returns the entry point's status; E_NO_ENTRY; or E_MODULE_MEMORY. After E_MODULE_FAULT,
 * E_MODULE_TIMEOUT or E_MODULE_ENDED the instance is gone, and the next call starts a new
 * one. The buffers change only with RUSHMORE_OK.
 */
enum rushmore_status rushmore_call_module(struct rushmore_module *module,
					  struct rushmore_invocation *call);

#ifdef __cplusplus
}
#endif

#endif
