/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cryptographic accelerator: a control page and two job rings. */
#ifndef HW_RUSHMORE_CAAM_H
#define HW_RUSHMORE_CAAM_H

#include "qemu/timer.h"
#include "bus.h"
#include "device-secret.h"

#define TYPE_IMX6_CAAM "imx6-caam"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Caam, IMX6_CAAM)

#define CAAM_RINGS 2
#define CAAM_PAGE_SIZE 0x1000

/* A job's status word; 0 is success. */
typedef uint32_t CaamStatus;

typedef struct CaamQueue {
	uint32_t base;
	uint32_t size;
	uint32_t index; /* the CAAM's own next slot */
	uint32_t filled;
} CaamQueue;

typedef struct CaamRing {
	Imx6Caam *caam;
	qemu_irq irq;
	QEMUTimer *timer;

	uint32_t owner; /* JRxMIDR_MS */
	uint32_t dma_owner; /* JRxMIDR_LS */
	CaamQueue input;
	CaamQueue output;
	CaamStatus last_status;
	uint32_t interrupt;
	uint32_t config;
} CaamRing;

struct Imx6Caam {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	Bus *bus;
	const DeviceSecret *secret;

	uint32_t master_config;
	uint32_t security_config;
	uint32_t trng[0x40 / 4];
	uint32_t rng_status;
	CaamRing rings[CAAM_RINGS];
};

/* caam-ring.c */
void caam_ring_init(CaamRing *ring, Imx6Caam *caam);
void caam_ring_reset(CaamRing *ring);
bool caam_ring_is_secure(const CaamRing *ring);
/* Where the ring's sequence commands, or all its other accesses, go. */
AddressSpace *caam_ring_dma(const CaamRing *ring, bool sequence);
uint32_t caam_ring_read(const CaamRing *ring, hwaddr offset);
void caam_ring_write(CaamRing *ring, hwaddr offset, uint32_t value);

/* caam-job.c */
CaamStatus caam_job_run(const CaamRing *ring, uint32_t descriptor);

#endif
