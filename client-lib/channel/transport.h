/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * All that the library asks of Linux: the stock TEE driver, and the kernel's
 * word on why a process has no session. Nothing that comes back is trusted.
 */
#ifndef RUSHMORE_TRANSPORT_H
#define RUSHMORE_TRANSPORT_H

#include <abi/pta.h>
#include <rushmore/status.h>
#include <stddef.h>
#include <stdint.h>

#define RM_INVOKE_MEMREFS 2

/* Memory shared with the secure world, good only on the device it came from. */
struct rm_buffer {
	void *data;
	size_t size;
	int id;
};

enum rm_direction {
	RM_IN,
	RM_OUT,
	RM_IN_OUT
};

/* Part of a buffer. With no buffer, the parameter is absent. */
struct rm_memref {
	const struct rm_buffer *buffer;
	size_t offset;
	size_t size; /* comes back as the secure world set it */
	enum rm_direction direction;
};

/* One command of abi/pta.h. */
struct rm_invoke {
	enum rm_pta_command command;
	uint32_t status; /* out: value[0].a */
	uint32_t value; /* out: value[0].b */
	struct rm_memref memrefs[RM_INVOKE_MEMREFS];
};

enum rushmore_status rm_transport_open(int *device);

/* Its TEE sessions end once no process holds it or one of its buffers. */
void rm_transport_close(int device);

enum rushmore_status rm_transport_open_session(int device, uint32_t *session);

/* OK means that the pseudo-TA answered; its answer is in invoke->status. */
enum rushmore_status rm_transport_invoke(int device, uint32_t session,
					 struct rm_invoke *invoke);

enum rushmore_status rm_transport_alloc(int device, size_t size,
					struct rm_buffer *buffer);
void rm_transport_free(struct rm_buffer *buffer);

/* The number in RM_PROC_ATTESTATION, or 0 if there is none. */
uint32_t rm_transport_attestation(void);

#endif
