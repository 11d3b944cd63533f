// SPDX-License-Identifier: GPL-2.0-or-later
/* The CAAM's control page, and who may reach each job ring's page. */
#include "qemu/osdep.h"
#include "hw/registerfields.h"
#include "caam.h"
#include "denials.h"
#include "soc-device.h"

REG32(MCFGR, 0x004)
REG32(SCFGR, 0x00c)
REG32(JRMIDR, 0x010)
FIELD(JRMIDR, LOCK, 31, 1)
REG32(TRNG, 0x600)
REG32(RDSTA, 0x6c0)
REG32(CTPR_MS, 0xfa8)
REG32(CSTA, 0xfd4)
REG32(CCBVID, 0xfe4)
REG32(CHAVID_LS, 0xfec)
REG32(CHANUM_MS, 0xff0)
REG32(CHANUM_LS, 0xff4)

#define JRMIDR_STRIDE 8
#define MCFGR_SELF_CLEARING (BIT(31) | BIT(28))
/* Every page repeats the version registers. */
#define VERSION_REGISTERS 0xf00

static uint32_t read_version(const Imx6Caam *s, hwaddr offset)
{
	switch (offset) {
	case A_CTPR_MS:
		return 2 << 8; /* RNG state handles */
	case A_CSTA:
		for (int i = 0; i < CAAM_RINGS; i++) {
			if (timer_pending(s->rings[i].timer))
				return BIT(0); /* busy */
		}
		return BIT(1); /* idle */
	case A_CCBVID:
		return 4 << 24; /* era */
	case A_CHAVID_LS:
		return 4 << 16 | 3; /* RNG4, low-power AES */
	case A_CHANUM_MS:
		return CAAM_RINGS << 28 | 1 << 24; /* and one DECO */
	case A_CHANUM_LS:
		return 1 << 16 | 1; /* RNG and AES: only what is modelled */
	default:
		return 0;
	}
}

static CaamRing *ring_of_owner_register(Imx6Caam *s, hwaddr offset)
{
	hwaddr n = (offset - A_JRMIDR) / JRMIDR_STRIDE;

	return n < CAAM_RINGS ? &s->rings[n] : NULL;
}

static uint32_t *control_register(Imx6Caam *s, hwaddr offset)
{
	CaamRing *ring = ring_of_owner_register(s, offset);

	if (ring)
		return offset % JRMIDR_STRIDE ? &ring->dma_owner : &ring->owner;
	if (offset - A_TRNG < sizeof(s->trng))
		return &s->trng[(offset - A_TRNG) / 4];
	switch (offset) {
	case A_MCFGR:
		return &s->master_config;
	case A_SCFGR:
		return &s->security_config;
	case A_RDSTA:
		return &s->rng_status;
	default:
		return NULL;
	}
}

static uint32_t read_control(Imx6Caam *s, hwaddr offset)
{
	const uint32_t *reg = control_register(s, offset);

	return reg ? *reg : 0;
}

static void write_control(Imx6Caam *s, hwaddr offset, uint32_t value)
{
	const CaamRing *ring = ring_of_owner_register(s, offset);
	uint32_t *reg = control_register(s, offset);

	if (!reg || offset == A_RDSTA ||
	    (ring && ring->owner & R_JRMIDR_LOCK_MASK))
		return;
	if (offset == A_SCFGR)
		*reg |= value; /* its bits only ever rise */
	else if (offset == A_MCFGR)
		*reg = value & ~MCFGR_SELF_CLEARING;
	else
		*reg = value;
}

/* The ring whose page holds @offset, if the accessor may use it. */
static CaamRing *admitted_ring(Imx6Caam *s, hwaddr offset, MemTxAttrs attrs,
			       bool write)
{
	CaamRing *ring = &s->rings[offset / CAAM_PAGE_SIZE - 1];
	BusAccess access = {
		.addr = s->mmio.addr + offset,
		.secure = attrs_are_secure(attrs),
		.write = write,
		.dma = attrs.requester_id == REQUESTER_DMA,
	};

	if (access.secure || !caam_ring_is_secure(ring))
		return ring;
	denials_count(UNIT_CAAM, &access);
	return NULL;
}

static MemTxResult caam_read(void *opaque, hwaddr offset, uint64_t *value,
			     unsigned size, MemTxAttrs attrs)
{
	Imx6Caam *s = opaque;
	hwaddr in_page = offset % CAAM_PAGE_SIZE;

	if (in_page >= VERSION_REGISTERS) {
		*value = read_version(s, in_page);
	} else if (offset < CAAM_PAGE_SIZE) {
		*value = read_control(s, offset);
	} else {
		const CaamRing *ring = admitted_ring(s, offset, attrs, false);

		*value = ring ? caam_ring_read(ring, in_page) : 0;
		if (!ring)
			return MEMTX_ERROR;
	}
	return MEMTX_OK;
}

static MemTxResult caam_write(void *opaque, hwaddr offset, uint64_t value,
			      unsigned size, MemTxAttrs attrs)
{
	Imx6Caam *s = opaque;

	if (offset < CAAM_PAGE_SIZE) {
		write_control(s, offset, value);
	} else {
		CaamRing *ring = admitted_ring(s, offset, attrs, true);

		if (!ring)
			return MEMTX_ERROR;
		caam_ring_write(ring, offset % CAAM_PAGE_SIZE, value);
	}
	return MEMTX_OK;
}

static const MemoryRegionOps caam_ops = {
	.read_with_attrs = caam_read,
	.write_with_attrs = caam_write,
	WORD_REGISTERS,
};

static void caam_reset(DeviceState *dev)
{
	Imx6Caam *s = IMX6_CAAM(dev);

	s->master_config = s->security_config = s->rng_status = 0;
	memset(s->trng, 0, sizeof(s->trng));
	for (int i = 0; i < CAAM_RINGS; i++) {
		CaamRing *ring = &s->rings[i];

		ring->owner = ring->dma_owner = ring->config = 0;
		caam_ring_reset(ring);
	}
}

static void caam_init(Object *obj)
{
	Imx6Caam *s = IMX6_CAAM(obj);

	memory_region_init_io(&s->mmio, obj, &caam_ops, s, TYPE_IMX6_CAAM,
			      (1 + CAAM_RINGS) * CAAM_PAGE_SIZE);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	for (int i = 0; i < CAAM_RINGS; i++)
		caam_ring_init(&s->rings[i], s);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_CAAM, Imx6Caam, caam_init, caam_reset)
