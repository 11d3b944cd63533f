// SPDX-License-Identifier: GPL-2.0-or-later
/* The CAAM's AES unit. Each mode keeps its state where silicon keeps it. */
#include "qemu/osdep.h"
#include "crypto/aes.h"
#include "caam-job.h"

#define BLOCK AES_BLOCK_SIZE
#define CMAC_POLYNOMIAL 0x87

enum {
	MODE_CTR = 0x00,
	MODE_CBC = 0x10,
	MODE_ECB = 0x20,
	MODE_CMAC = 0x60,
	MODE_CCM = 0x80,
};

/* One operation, which works in place on @data. */
typedef struct Aes {
	AES_KEY forward;
	AES_KEY backward;
	bool encrypt;
	bool first;
	bool last;
	uint8_t *data;
	size_t size;
	/* The blocks of the context register. */
	uint8_t *chain; /* IV or running MAC; CCM starts with B0 here */
	uint8_t *counter;
	uint8_t *tag; /* CCM: the first key stream block, then the tag */
} Aes;

static void xor_into(uint8_t *to, const uint8_t *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		to[i] ^= from[i];
}

static void ecb(const Aes *aes)
{
	for (uint8_t *p = aes->data; p < aes->data + aes->size; p += BLOCK) {
		if (aes->encrypt)
			AES_encrypt(p, p, &aes->forward);
		else
			AES_decrypt(p, p, &aes->backward);
	}
}

static void cbc(const Aes *aes)
{
	for (uint8_t *p = aes->data; p < aes->data + aes->size; p += BLOCK) {
		uint8_t ciphertext[BLOCK];

		if (aes->encrypt) {
			xor_into(p, aes->chain, BLOCK);
			AES_encrypt(p, p, &aes->forward);
			memcpy(ciphertext, p, BLOCK);
		} else {
			memcpy(ciphertext, p, BLOCK);
			AES_decrypt(p, p, &aes->backward);
			xor_into(p, aes->chain, BLOCK);
		}
		memcpy(aes->chain, ciphertext, BLOCK);
	}
}

static void next_key_stream(const Aes *aes, uint8_t stream[BLOCK])
{
	AES_encrypt(aes->counter, stream, &aes->forward);
	for (int i = BLOCK - 1; i >= 0 && !++aes->counter[i]; i--)
		continue;
}

static void ctr(const Aes *aes)
{
	for (size_t done = 0; done < aes->size; done += BLOCK) {
		uint8_t stream[BLOCK];

		next_key_stream(aes, stream);
		xor_into(aes->data + done, stream,
			 MIN(aes->size - done, BLOCK));
	}
}

/* CBC-MAC, padding the last block with zeros. */
static void absorb(const Aes *aes, const uint8_t *data, size_t size)
{
	for (size_t done = 0; done < size; done += BLOCK) {
		xor_into(aes->chain, data + done, MIN(size - done, BLOCK));
		AES_encrypt(aes->chain, aes->chain, &aes->forward);
	}
}

static void cmac_double(uint8_t block[BLOCK])
{
	uint64_t high = ldq_be_p(block), low = ldq_be_p(block + 8);

	stq_be_p(block, high << 1 | low >> 63);
	stq_be_p(block + 8, low << 1 ^ (high >> 63 ? CMAC_POLYNOMIAL : 0));
}

static void cmac(const Aes *aes)
{
	size_t body = aes->size;
	uint8_t last[BLOCK] = { 0 };

	if (aes->first)
		memset(aes->chain, 0, BLOCK);
	if (aes->last && body)
		body = ROUND_DOWN(body - 1, BLOCK);
	absorb(aes, aes->data, body);
	if (!aes->last)
		return;
	AES_encrypt(last, last, &aes->forward);
	cmac_double(last);
	if (aes->size - body < BLOCK) {
		cmac_double(last);
		last[aes->size - body] ^= 0x80;
	}
	xor_into(last, aes->data + body, aes->size - body);
	absorb(aes, last, BLOCK);
}

/* Software formats B0, the first counter and the length of @aad. */
static void ccm(const Aes *aes, const GByteArray *aad)
{
	if (aes->first) {
		AES_encrypt(aes->chain, aes->chain, &aes->forward);
		next_key_stream(aes, aes->tag);
	}
	absorb(aes, aad->data, aad->len);
	if (aes->encrypt)
		absorb(aes, aes->data, aes->size);
	ctr(aes);
	if (!aes->encrypt)
		absorb(aes, aes->data, aes->size);
	if (aes->encrypt && aes->last)
		xor_into(aes->tag, aes->chain, BLOCK);
}

static CaamStatus run_mode(const Aes *aes, unsigned mode, const GByteArray *aad)
{
	bool may_end_short = mode == MODE_CTR || mode == MODE_CCM ||
			     (mode == MODE_CMAC && aes->last);

	if (aes->size % BLOCK && !may_end_short)
		return STATUS_AES_DATA_SIZE;
	if (mode == MODE_CCM)
		ccm(aes, aad);
	else if (aad->len)
		return STATUS_AES_MODE;
	else if (mode == MODE_ECB)
		ecb(aes);
	else if (mode == MODE_CBC)
		cbc(aes);
	else if (mode == MODE_CTR)
		ctr(aes);
	else if (mode == MODE_CMAC)
		cmac(aes);
	else
		return STATUS_AES_MODE;
	return 0;
}

CaamStatus caam_aes_run(CaamJob *job)
{
	uint32_t operation = job->aes_operation;
	unsigned mode = FIELD_EX32(operation, OP, MODE);
	Aes aes = {
		.encrypt = operation & R_OP_ENCRYPT_MASK,
		.first = operation & R_OP_INITIALIZE_MASK,
		.last = operation & R_OP_FINALIZE_MASK,
		.data = job->input->data,
		.size = job->input->len,
		.chain = job->context,
		.counter = job->context + BLOCK,
		.tag = job->context + 2 * BLOCK,
	};
	CaamStatus status;

	if (operation & R_OP_CHECK_ICV_MASK)
		return STATUS_AES_MODE;
	if (AES_set_encrypt_key(job->key, job->key_size * 8, &aes.forward) ||
	    AES_set_decrypt_key(job->key, job->key_size * 8, &aes.backward))
		return STATUS_AES_KEY_SIZE;
	status = run_mode(&aes, mode, job->aad);
	if (!status && mode != MODE_CMAC)
		g_byte_array_append(job->output, aes.data, aes.size);
	g_byte_array_set_size(job->input, 0);
	g_byte_array_set_size(job->aad, 0);
	job->aes_operation = 0;
	return status;
}
