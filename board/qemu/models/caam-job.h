/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of one CAAM job, shared by the interpreter and its units. */
#ifndef HW_RUSHMORE_CAAM_JOB_H
#define HW_RUSHMORE_CAAM_JOB_H

#include "hw/registerfields.h"
#include "caam.h"

#define DESCRIPTOR_MAX_WORDS 64

#define DECO_ERROR(code) (0x40000000u | (code))
#define STATUS_SCATTER_LENGTH DECO_ERROR(0x01)
#define STATUS_BAD_COMMAND DECO_ERROR(0x04)
#define STATUS_BAD_KEY DECO_ERROR(0x06)
#define STATUS_BAD_LOAD DECO_ERROR(0x07)
#define STATUS_BAD_STORE DECO_ERROR(0x08)
#define STATUS_BAD_OPERATION DECO_ERROR(0x09)
#define STATUS_BAD_FIFO_LOAD DECO_ERROR(0x0a)
#define STATUS_BAD_FIFO_STORE DECO_ERROR(0x0b)
#define STATUS_BAD_JUMP DECO_ERROR(0x0d)
#define STATUS_BAD_SEQUENCE DECO_ERROR(0x10)
#define STATUS_BAD_HEADER DECO_ERROR(0x13)
#define STATUS_DMA DECO_ERROR(0x16)
#define STATUS_WATCHDOG DECO_ERROR(0x1c)

#define UNIT_ERROR(unit, code) (0x20000000u | (unit) << 4 | (code))
#define STATUS_AES_MODE UNIT_ERROR(1, 1)
#define STATUS_AES_DATA_SIZE UNIT_ERROR(1, 2)
#define STATUS_AES_KEY_SIZE UNIT_ERROR(1, 3)
#define STATUS_RNG_INSTANTIATED UNIT_ERROR(5, 3)
#define STATUS_RNG_NOT_INSTANTIATED UNIT_ERROR(5, 4)
#define STATUS_RNG_SECURE_KEYS UNIT_ERROR(5, 9)

/* The OPERATION command. */
FIELD(OP, ENCRYPT, 0, 1)
FIELD(OP, CHECK_ICV, 1, 1)
FIELD(OP, INITIALIZE, 2, 1)
FIELD(OP, FINALIZE, 3, 1)
FIELD(OP, MODE, 4, 9)
FIELD(OP, ALGORITHM, 16, 8)
FIELD(OP, TYPE, 24, 3)

/* Guest memory, in one piece or behind a scatter-gather table. */
typedef struct CaamBuffer {
	AddressSpace *as;
	uint32_t addr;
	uint32_t size;
	bool scattered;
} CaamBuffer;

typedef struct CaamJob {
	const CaamRing *ring;
	uint8_t descriptor[DESCRIPTOR_MAX_WORDS * 4];
	unsigned length; /* in words, like the next two */
	unsigned command;
	unsigned next;

	uint8_t key[32];
	unsigned key_size;
	uint8_t context[64];
	uint32_t aes_operation; /* 0 unless one waits for its last input */
	bool rng_generating;
	GByteArray *aad;
	GByteArray *input;
	GByteArray *output;
	CaamBuffer sequence_out;
} CaamJob;

/* caam-buffer.c */
CaamStatus caam_buffer_transfer(const CaamBuffer *buffer, uint8_t *data,
				bool write);

/* caam-aes.c: runs the waiting operation, from the inputs to the output. */
CaamStatus caam_aes_run(CaamJob *job);

/* caam-keys.c */
CaamStatus caam_rng_operation(CaamJob *job, uint32_t operation);
CaamStatus caam_master_key_blob(CaamJob *job);

#endif
