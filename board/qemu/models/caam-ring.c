// SPDX-License-Identifier: GPL-2.0-or-later
/* A CAAM job ring: descriptors in, status words out, and an interrupt. */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/registerfields.h"
#include "caam.h"

REG32(IRBAR, 0x04)
REG32(IRSR, 0x0c)
REG32(IRSAR, 0x14)
REG32(IRJAR, 0x1c)
REG32(ORBAR, 0x24)
REG32(ORSR, 0x2c)
REG32(ORJRR, 0x34)
REG32(ORSFR, 0x3c)
REG32(JRSTAR, 0x44)
REG32(JRINTR, 0x4c)
FIELD(JRINTR, RAISED, 0, 1)
FIELD(JRINTR, ERROR, 1, 1)
FIELD(JRINTR, HALTED, 3, 1)
FIELD(JRINTR, ERROR_TYPE, 8, 5)
REG32(JRCFGR, 0x54)
FIELD(JRCFGR, MASKED, 0, 1)
REG32(IRRIR, 0x5c)
REG32(ORWIR, 0x64)
REG32(JRCR, 0x6c)
FIELD(JRCR, RESET, 0, 1)
FIELD(JRCR, PARK, 1, 1)

#define OWNER_NONSECURE BIT(3)
#define DMA_SEQUENCE_NONSECURE BIT(3)
#define DMA_OTHER_NONSECURE BIT(19)

#define QUEUE_SIZE_MASK 0x3ff
#define INPUT_ENTRY_SIZE 4
#define OUTPUT_ENTRY_SIZE 8

/* Enough that a driver must wait for a job; not a figure from silicon. */
#define JOB_LATENCY_NS 1000

typedef enum RingError {
	RING_ERROR_DMA = 1,
	RING_ERROR_REMOVED_TOO_MANY = 8,
	RING_ERROR_ADDED_TOO_MANY = 9,
} RingError;

bool caam_ring_is_secure(const CaamRing *ring)
{
	return !(ring->owner & OWNER_NONSECURE);
}

AddressSpace *caam_ring_dma(const CaamRing *ring, bool sequence)
{
	uint32_t nonsecure =
		sequence ? DMA_SEQUENCE_NONSECURE : DMA_OTHER_NONSECURE;

	return &ring->caam->bus->dma_views[!(ring->dma_owner & nonsecure)].as;
}

static bool can_run(const CaamRing *ring)
{
	return ring->input.filled && ring->output.filled < ring->output.size &&
	       !(ring->interrupt &
		 (R_JRINTR_HALTED_MASK | R_JRINTR_ERROR_MASK));
}

static void update(CaamRing *ring)
{
	qemu_set_irq(ring->irq, ring->interrupt & R_JRINTR_RAISED_MASK &&
					!(ring->config & R_JRCFGR_MASKED_MASK));
	if (!can_run(ring))
		timer_del(ring->timer);
	else if (!timer_pending(ring->timer))
		timer_mod(ring->timer, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) +
					       JOB_LATENCY_NS);
}

static void fail(CaamRing *ring, RingError error)
{
	ring->interrupt =
		FIELD_DP32(ring->interrupt, JRINTR, ERROR_TYPE, error);
	ring->interrupt |= R_JRINTR_ERROR_MASK | R_JRINTR_RAISED_MASK;
}

static bool transfer_entry(CaamRing *ring, CaamQueue *queue, void *entry,
			   size_t size, bool write)
{
	hwaddr addr = queue->base + queue->index * size;

	queue->index = (queue->index + 1) % queue->size;
	return address_space_rw(caam_ring_dma(ring, false), addr,
				MEMTXATTRS_UNSPECIFIED, entry, size,
				write) == MEMTX_OK;
}

static bool run_next_job(CaamRing *ring)
{
	uint8_t entry[OUTPUT_ENTRY_SIZE];

	ring->input.filled--;
	if (!transfer_entry(ring, &ring->input, entry, INPUT_ENTRY_SIZE, false))
		return false;
	ring->last_status = caam_job_run(ring, ldl_le_p(entry));
	stl_le_p(entry + INPUT_ENTRY_SIZE, ring->last_status);
	if (!transfer_entry(ring, &ring->output, entry, sizeof(entry), true))
		return false;
	ring->output.filled++;
	ring->interrupt |= R_JRINTR_RAISED_MASK;
	return true;
}

static void run_jobs(CaamRing *ring)
{
	while (can_run(ring)) {
		if (!run_next_job(ring))
			fail(ring, RING_ERROR_DMA);
	}
}

static void on_timer(void *opaque)
{
	CaamRing *ring = opaque;
	MemReentrancyGuard *guard = &DEVICE(ring->caam)->mem_reentrancy_guard;

	/* A job must not rewrite the ring that is running it. */
	guard->engaged_in_io = true;
	run_jobs(ring);
	guard->engaged_in_io = false;
	update(ring);
}

uint32_t caam_ring_read(const CaamRing *ring, hwaddr offset)
{
	switch (offset) {
	case A_IRBAR:
		return ring->input.base;
	case A_IRSR:
		return ring->input.size;
	case A_IRSAR:
		return ring->input.size - ring->input.filled;
	case A_IRRIR:
		return ring->input.index * INPUT_ENTRY_SIZE;
	case A_ORBAR:
		return ring->output.base;
	case A_ORSR:
		return ring->output.size;
	case A_ORSFR:
		return ring->output.filled;
	case A_ORWIR:
		return ring->output.index * OUTPUT_ENTRY_SIZE;
	case A_JRSTAR:
		return ring->last_status;
	case A_JRINTR:
		return ring->interrupt;
	case A_JRCFGR:
		return ring->config;
	default:
		return 0;
	}
}

static void restart_queue(CaamQueue *queue, uint32_t base, uint32_t size)
{
	*queue = (CaamQueue){ .base = base, .size = size & QUEUE_SIZE_MASK };
}

/* The first reset command drains and halts the ring; the second resets it. */
static void command(CaamRing *ring, uint32_t value)
{
	if (value & R_JRCR_RESET_MASK) {
		if (ring->interrupt & R_JRINTR_HALTED_MASK) {
			caam_ring_reset(ring);
			return;
		}
		run_jobs(ring);
	}
	if (value & (R_JRCR_RESET_MASK | R_JRCR_PARK_MASK))
		ring->interrupt |= R_JRINTR_HALTED_MASK;
}

void caam_ring_write(CaamRing *ring, hwaddr offset, uint32_t value)
{
	switch (offset) {
	case A_IRBAR:
		restart_queue(&ring->input, value, ring->input.size);
		break;
	case A_IRSR:
		restart_queue(&ring->input, ring->input.base, value);
		break;
	case A_ORBAR:
		restart_queue(&ring->output, value, ring->output.size);
		break;
	case A_ORSR:
		restart_queue(&ring->output, ring->output.base, value);
		break;
	case A_IRJAR:
		if (value > ring->input.size - ring->input.filled)
			fail(ring, RING_ERROR_ADDED_TOO_MANY);
		else
			ring->input.filled += value;
		break;
	case A_ORJRR:
		if (value > ring->output.filled)
			fail(ring, RING_ERROR_REMOVED_TOO_MANY);
		else
			ring->output.filled -= value;
		break;
	case A_JRINTR:
		ring->interrupt &= ~(
			value & (R_JRINTR_RAISED_MASK | R_JRINTR_HALTED_MASK));
		break;
	case A_JRCFGR:
		ring->config = value;
		break;
	case A_JRCR:
		command(ring, value);
		break;
	}
	update(ring);
}

void caam_ring_reset(CaamRing *ring)
{
	restart_queue(&ring->input, 0, 0);
	restart_queue(&ring->output, 0, 0);
	ring->last_status = ring->interrupt = 0;
	update(ring);
}

void caam_ring_init(CaamRing *ring, Imx6Caam *caam)
{
	ring->caam = caam;
	ring->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, on_timer, ring);
	sysbus_init_irq(SYS_BUS_DEVICE(caam), &ring->irq);
}
