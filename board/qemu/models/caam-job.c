// SPDX-License-Identifier: GPL-2.0-or-later
/* The CAAM's descriptor interpreter. What it does not model, it refuses. */
#include "qemu/osdep.h"
#include "crypto/random.h"
#include "qapi/error.h"
#include "qemu/log.h"
#include "caam-job.h"

FIELD(CMD, EXTENDED, 22, 1)
FIELD(CMD, IMMEDIATE, 23, 1)
FIELD(CMD, SCATTERED, 24, 1)
FIELD(CMD, CLASS, 25, 2)
FIELD(CMD, TYPE, 27, 5)

FIELD(HEADER, LENGTH, 0, 7)
FIELD(HEADER, SHARED, 12, 1)
FIELD(HEADER, START, 16, 6)
FIELD(HEADER, ONE, 23, 1)

FIELD(KEY, LENGTH, 0, 10)
FIELD(KEY, DESTINATION, 16, 2)
FIELD(KEY, ENCRYPTED, 22, 1)

/* LOAD and STORE. */
FIELD(MOVE, LENGTH, 0, 8)
FIELD(MOVE, OFFSET, 8, 8)
FIELD(MOVE, REGISTER, 16, 7)

/* FIFO LOAD, FIFO STORE and SEQ OUT PTR. */
FIELD(FIFO, LENGTH, 0, 16)
FIELD(FIFO, DATA, 16, 6)
FIELD(FIFO, LAST, 17, 1)
FIELD(FIFO, INPUT, 19, 3)

FIELD(JUMP, OFFSET, 0, 8)
FIELD(JUMP, CONDITIONS, 8, 8)
FIELD(JUMP, TEST, 16, 2)
FIELD(JUMP, TYPE, 20, 4)
FIELD(JUMP, WAITS, 24, 1)

enum {
	CMD_KEY = 0x00,
	CMD_LOAD = 0x02,
	CMD_FIFO_LOAD = 0x04,
	CMD_STORE = 0x0a,
	CMD_FIFO_STORE = 0x0c,
	CMD_OPERATION = 0x10,
	CMD_JUMP = 0x14,
	CMD_HEADER = 0x16,
	CMD_SEQ_OUT_PTR = 0x1f,
};

#define CLASS_NONE 0
#define CLASS_1 1
#define REGISTER_CLEAR_WRITTEN 0x08
#define REGISTER_CONTEXT 0x20
#define CLEAR_CLASS_1_MODE BIT(0)
#define INPUT_MESSAGE 2
#define INPUT_AAD 6
#define OUTPUT_MESSAGE 0x30
#define OUTPUT_RANDOM 0x34
#define OP_TYPE_CLASS_1 2
#define ALGORITHM_AES 0x10
#define ALGORITHM_RNG 0x50
#define OP_MASTER_KEY_BLOB 0x870d0002

/* A bound on the host's memory for one job. */
#define MAX_DATA (64 * MiB)

static bool take_word(CaamJob *job, uint32_t *word)
{
	if (job->next >= job->length)
		return false;
	*word = ldl_le_p(job->descriptor + 4 * job->next++);
	return true;
}

/* Takes a pointer and, if @extended, the length that replaces @size. */
static CaamStatus take_buffer(CaamJob *job, uint32_t command, uint32_t size,
			      bool extended, CaamBuffer *buffer)
{
	buffer->as = caam_ring_dma(job->ring, false);
	buffer->size = size;
	buffer->scattered = command & R_CMD_SCATTERED_MASK;
	if (!take_word(job, &buffer->addr) ||
	    (extended && !take_word(job, &buffer->size)))
		return STATUS_BAD_HEADER;
	return 0;
}

/* Reads @size bytes that follow the command, or that it points to. */
static CaamStatus take_data(CaamJob *job, uint32_t command, uint8_t *data,
			    uint32_t size)
{
	unsigned words = DIV_ROUND_UP(size, 4);
	CaamBuffer buffer;

	if (!(command & R_CMD_IMMEDIATE_MASK))
		return take_buffer(job, command, size, false, &buffer) ?:
			       caam_buffer_transfer(&buffer, data, false);
	if (words > job->length - job->next)
		return STATUS_BAD_HEADER;
	if (size)
		memcpy(data, job->descriptor + 4 * job->next, size);
	job->next += words;
	return 0;
}

static bool is_class_1(uint32_t command)
{
	return FIELD_EX32(command, CMD, CLASS) == CLASS_1;
}

static CaamStatus do_key(CaamJob *job, uint32_t command)
{
	unsigned size = FIELD_EX32(command, KEY, LENGTH);

	if (!is_class_1(command) || size > sizeof(job->key) ||
	    command & (R_KEY_DESTINATION_MASK | R_KEY_ENCRYPTED_MASK))
		return STATUS_BAD_KEY;
	job->key_size = size;
	return take_data(job, command, job->key, size);
}

/* The part of the context register that a LOAD or STORE names, or NULL. */
static uint8_t *named_context(CaamJob *job, uint32_t command)
{
	unsigned offset = FIELD_EX32(command, MOVE, OFFSET);

	if (!is_class_1(command) ||
	    FIELD_EX32(command, MOVE, REGISTER) != REGISTER_CONTEXT ||
	    offset + FIELD_EX32(command, MOVE, LENGTH) > sizeof(job->context))
		return NULL;
	return job->context + offset;
}

static CaamStatus clear_written(CaamJob *job, uint32_t command)
{
	uint8_t bits[4];
	CaamStatus status = take_data(job, command, bits, sizeof(bits));

	if (status)
		return status;
	if (ldl_le_p(bits) != CLEAR_CLASS_1_MODE)
		return STATUS_BAD_LOAD;
	job->aes_operation = 0;
	job->rng_generating = false;
	return 0;
}

static CaamStatus do_load(CaamJob *job, uint32_t command)
{
	unsigned size = FIELD_EX32(command, MOVE, LENGTH);
	uint8_t *context = named_context(job, command);

	if (context)
		return take_data(job, command, context, size);
	if (FIELD_EX32(command, CMD, CLASS) == CLASS_NONE && size == 4 &&
	    FIELD_EX32(command, MOVE, REGISTER) == REGISTER_CLEAR_WRITTEN)
		return clear_written(job, command);
	return STATUS_BAD_LOAD;
}

static CaamStatus do_store(CaamJob *job, uint32_t command)
{
	uint8_t *context = named_context(job, command);
	CaamStatus status = 0;
	CaamBuffer buffer;

	if (!context || command & R_CMD_IMMEDIATE_MASK)
		return STATUS_BAD_STORE;
	/* An operation that has no input at all ends here. */
	if (job->aes_operation)
		status = caam_aes_run(job);
	if (!status)
		status = take_buffer(job, command,
				     FIELD_EX32(command, MOVE, LENGTH), false,
				     &buffer);
	return status ?: caam_buffer_transfer(&buffer, context, true);
}

static CaamStatus take_fifo_buffer(CaamJob *job, uint32_t command,
				   CaamBuffer *buffer)
{
	return take_buffer(job, command, FIELD_EX32(command, FIFO, LENGTH),
			   command & R_CMD_EXTENDED_MASK, buffer);
}

static uint8_t *grow(GByteArray *array, uint32_t size)
{
	return g_byte_array_set_size(array, array->len + size)->data +
	       (array->len - size);
}

static CaamStatus append_input(CaamJob *job, uint32_t command, GByteArray *fifo)
{
	uint32_t size = FIELD_EX32(command, FIFO, LENGTH);
	CaamBuffer buffer;
	CaamStatus status;

	if (command & R_CMD_IMMEDIATE_MASK)
		return take_data(job, command, grow(fifo, size), size);
	status = take_fifo_buffer(job, command, &buffer);
	if (status)
		return status;
	if ((uint64_t)buffer.size + fifo->len + job->output->len > MAX_DATA)
		return STATUS_BAD_FIFO_LOAD;
	return caam_buffer_transfer(&buffer, grow(fifo, buffer.size), false);
}

static CaamStatus do_fifo_load(CaamJob *job, uint32_t command)
{
	unsigned input = FIELD_EX32(command, FIFO, INPUT);
	CaamStatus status;

	if (!is_class_1(command) || !job->aes_operation ||
	    (input != INPUT_MESSAGE && input != INPUT_AAD))
		return STATUS_BAD_FIFO_LOAD;
	status = append_input(job, command,
			      input == INPUT_AAD ? job->aad : job->input);
	if (status || !(command & R_FIFO_LAST_MASK))
		return status;
	return caam_aes_run(job);
}

static CaamStatus store_random(CaamJob *job, const CaamBuffer *buffer)
{
	g_autofree uint8_t *data = NULL;

	if (!job->rng_generating || buffer->size > MAX_DATA)
		return STATUS_BAD_FIFO_STORE;
	data = g_malloc(buffer->size);
	qcrypto_random_bytes(data, buffer->size, &error_fatal);
	return caam_buffer_transfer(buffer, data, true);
}

static CaamStatus store_message(CaamJob *job, const CaamBuffer *buffer)
{
	CaamStatus status;

	if (buffer->size > job->output->len)
		return STATUS_WATCHDOG;
	status = caam_buffer_transfer(buffer, job->output->data, true);
	g_byte_array_remove_range(job->output, 0, buffer->size);
	return status;
}

static CaamStatus do_fifo_store(CaamJob *job, uint32_t command)
{
	CaamBuffer buffer;
	CaamStatus status = take_fifo_buffer(job, command, &buffer);

	if (status)
		return status;
	switch (FIELD_EX32(command, FIFO, DATA)) {
	case OUTPUT_MESSAGE:
		return store_message(job, &buffer);
	case OUTPUT_RANDOM:
		return store_random(job, &buffer);
	default:
		return STATUS_BAD_FIFO_STORE;
	}
}

static CaamStatus do_operation(CaamJob *job, uint32_t command)
{
	if (command == OP_MASTER_KEY_BLOB)
		return caam_master_key_blob(job);
	if (FIELD_EX32(command, OP, TYPE) != OP_TYPE_CLASS_1)
		return STATUS_BAD_OPERATION;
	switch (FIELD_EX32(command, OP, ALGORITHM)) {
	case ALGORITHM_AES:
		job->aes_operation = command;
		return 0;
	case ALGORITHM_RNG:
		return caam_rng_operation(job, command);
	default:
		return STATUS_BAD_OPERATION;
	}
}

/*
 * Only forward jumps that always happen, so that every job ends. Whatever one
 * may wait for is already done.
 */
static CaamStatus do_jump(CaamJob *job, uint32_t command)
{
	int offset = (int8_t)FIELD_EX32(command, JUMP, OFFSET);
	unsigned target = job->command + offset;

	if (command & (R_JUMP_TYPE_MASK | R_JUMP_TEST_MASK) ||
	    (command & R_JUMP_CONDITIONS_MASK &&
	     !(command & R_JUMP_WAITS_MASK)) ||
	    offset <= 0 || target > job->length)
		return STATUS_BAD_JUMP;
	job->next = target;
	return 0;
}

static CaamStatus do_sequence_out(CaamJob *job, uint32_t command)
{
	CaamStatus status = take_fifo_buffer(job, command, &job->sequence_out);

	job->sequence_out.as = caam_ring_dma(job->ring, true);
	return status;
}

static CaamStatus (*const handlers[32])(CaamJob *job, uint32_t command) = {
	[CMD_KEY] = do_key,
	[CMD_LOAD] = do_load,
	[CMD_FIFO_LOAD] = do_fifo_load,
	[CMD_STORE] = do_store,
	[CMD_FIFO_STORE] = do_fifo_store,
	[CMD_OPERATION] = do_operation,
	[CMD_JUMP] = do_jump,
	[CMD_SEQ_OUT_PTR] = do_sequence_out,
};

static CaamStatus interpret(CaamJob *job)
{
	uint32_t command;

	while (take_word(job, &command)) {
		unsigned type = FIELD_EX32(command, CMD, TYPE);
		CaamStatus status;

		job->command = job->next - 1;
		status = handlers[type] ? handlers[type](job, command) :
					  STATUS_BAD_COMMAND;
		if (status)
			return status | job->command << 8;
	}
	return 0;
}

static CaamStatus fetch(CaamJob *job, uint32_t addr)
{
	CaamBuffer buffer = { caam_ring_dma(job->ring, false), addr, 4 };
	uint32_t header;

	if (caam_buffer_transfer(&buffer, job->descriptor, false))
		return STATUS_DMA;
	header = ldl_le_p(job->descriptor);
	job->length = FIELD_EX32(header, HEADER, LENGTH);
	job->next = MAX(FIELD_EX32(header, HEADER, START), 1);
	if (FIELD_EX32(header, CMD, TYPE) != CMD_HEADER ||
	    !(header & R_HEADER_ONE_MASK) || header & R_HEADER_SHARED_MASK ||
	    job->length > DESCRIPTOR_MAX_WORDS || job->next > job->length)
		return STATUS_BAD_HEADER;
	buffer.size = 4 * job->length;
	return caam_buffer_transfer(&buffer, job->descriptor, false);
}

CaamStatus caam_job_run(const CaamRing *ring, uint32_t descriptor)
{
	g_autoptr(GByteArray) aad = g_byte_array_new();
	g_autoptr(GByteArray) input = g_byte_array_new();
	g_autoptr(GByteArray) output = g_byte_array_new();
	CaamJob job = {
		.ring = ring,
		.aad = aad,
		.input = input,
		.output = output,
	};
	CaamStatus status = fetch(&job, descriptor) ?: interpret(&job);

	if (status)
		qemu_log_mask(LOG_GUEST_ERROR,
			      "caam: the job at 0x%08x failed with 0x%08x\n",
			      descriptor, status);
	return status;
}
