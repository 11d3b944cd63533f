/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * All that the library asks of Linux: the stock TEE driver, and the kernel's
 * word on why a process has no session. Nothing that comes back is trusted.
 */
#ifndef RUSHMORE__CHANNEL_TRANSPORT_H
#define RUSHMORE__CHANNEL_TRANSPORT_H

#include <abi/pta.h>
#include <rushmore/status.h>
#include <stddef.h>
#include <stdint.h>

#define RUSHMORE__INVOKE_MEMREFS 2

/* Memory shared with the secure world, good only on the device it came from. */
struct rushmore__buffer {
	void *data;
	size_t size;
	int id;
};

enum rushmore__direction {
	RUSHMORE__IN,
	RUSHMORE__OUT,
	RUSHMORE__IN_OUT
};

/* Part of a buffer. With no buffer, the parameter is absent. */
struct rushmore__memref {
	const struct rushmore__buffer *buffer;
	size_t offset;
	size_t size; /* comes back as the secure world set it */
	enum rushmore__direction direction;
};

/* One command of abi/pta.h. */
struct rushmore__invoke {
	enum rm_pta_command command;
	uint32_t status; /* out: value[0].a */
	uint32_t value; /* out: value[0].b */
	struct rushmore__memref memrefs[RUSHMORE__INVOKE_MEMREFS];
};

enum rushmore_status rushmore__transport_open(int *device);

/* Its TEE sessions end once no process holds it or one of its buffers. */
void rushmore__transport_close(int device);

enum rushmore_status rushmore__transport_open_session(int device,
						      uint32_t *session);

/* OK means that the pseudo-TA answered; its answer is in invoke->status. */
enum rushmore_status
rushmore__transport_invoke(int device, uint32_t session,
			   struct rushmore__invoke *invoke);

enum rushmore_status rushmore__transport_alloc(int device, size_t size,
					       struct rushmore__buffer *buffer);
void rushmore__transport_free(struct rushmore__buffer *buffer);

/* The number in RM_PROC_ATTESTATION, or 0 if there is none. */
uint32_t rushmore__transport_attestation(void);

#endif
