// SPDX-License-Identifier: GPL-2.0-or-later
/* The CAAM's sources of secrets: its random numbers and its master key. */
#include "qemu/osdep.h"
#include "caam-job.h"

FIELD(RNG, PREDICTION_RESISTANT, 1, 1)
FIELD(RNG, ACTION, 2, 2)
FIELD(RNG, HANDLE, 4, 2)
FIELD(RNG, SECURE_KEYS, 12, 1)

enum {
	RNG_GENERATE,
	RNG_INSTANTIATE,
	RNG_RESEED,
	RNG_UNINSTANTIATE
};

#define RNG_HANDLES 2
#define RDSTA_INSTANTIATED(handle) BIT(handle)
#define RDSTA_PREDICTION_RESISTANT(handle) BIT(4 + (handle))
#define RDSTA_SECURE_KEYS BIT(30)
#define SCFGR_PRIBLOB_MASK 3

static CaamStatus generate(CaamJob *job, uint32_t operation, uint32_t *status)
{
	if (!(operation & R_RNG_SECURE_KEYS_MASK)) {
		job->rng_generating = true;
		return 0;
	}
	if (*status & RDSTA_SECURE_KEYS)
		return STATUS_RNG_SECURE_KEYS;
	*status |= RDSTA_SECURE_KEYS;
	return 0;
}

CaamStatus caam_rng_operation(CaamJob *job, uint32_t operation)
{
	uint32_t *status = &job->ring->caam->rng_status;
	unsigned action = FIELD_EX32(operation, RNG, ACTION);
	unsigned handle = FIELD_EX32(operation, RNG, HANDLE);

	if (handle >= RNG_HANDLES)
		return STATUS_BAD_OPERATION;
	if (action == RNG_INSTANTIATE) {
		if (*status & RDSTA_INSTANTIATED(handle))
			return STATUS_RNG_INSTANTIATED;
		*status |= RDSTA_INSTANTIATED(handle);
		if (operation & R_RNG_PREDICTION_RESISTANT_MASK)
			*status |= RDSTA_PREDICTION_RESISTANT(handle);
		return 0;
	}
	if (!(*status & RDSTA_INSTANTIATED(handle)))
		return STATUS_RNG_NOT_INSTANTIATED;
	if (action == RNG_UNINSTANTIATE)
		*status &= ~(RDSTA_INSTANTIATED(handle) |
			     RDSTA_PREDICTION_RESISTANT(handle));
	return action == RNG_GENERATE ? generate(job, operation, status) : 0;
}

/* Like silicon's, it depends on the chip, the ring's world and PRIBLOB. */
CaamStatus caam_master_key_blob(CaamJob *job)
{
	const Imx6Caam *caam = job->ring->caam;
	g_autofree char *label = g_strdup_printf(
		"mkvb %s %u",
		caam_ring_is_secure(job->ring) ? "secure" : "non-secure",
		caam->security_config & SCFGR_PRIBLOB_MASK);
	CaamBuffer buffer = job->sequence_out;
	uint8_t blob[DERIVED_SIZE];

	if (buffer.size < sizeof(blob))
		return STATUS_BAD_SEQUENCE;
	buffer.size = sizeof(blob);
	job->sequence_out.size = 0;
	device_secret_derive(caam->secret, label, blob);
	return caam_buffer_transfer(&buffer, blob, true);
}
