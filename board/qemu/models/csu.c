// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "csu.h"
#include "soc-device.h"

#define CSU_SA 0x218
#define SA_LOCKS 0xaaaaaaaau

#define CSL_FIELD_BITS 16
#define CSL_LOCK BIT(8)
#define CSL_FIELD_MASK 0x1ffu
#define CSL_SECURE_ONLY 0x33u
#define CSL_SECURE_KERNEL_ONLY 0x22u

static unsigned field_level(const Imx6Csu *s, unsigned field)
{
	if (field == CSL_SELF)
		return CSL_SECURE_KERNEL_ONLY;
	return extract32(s->csl[field / 2], field % 2 * CSL_FIELD_BITS, 8);
}

/*
 * Bits 0 to 3 let secure user, secure kernel, non-secure user and non-secure
 * kernel read. Bits 4 to 7 let them write.
 */
unsigned csu_rights(const Imx6Csu *s, unsigned field, bool secure, bool user)
{
	unsigned level = field_level(s, field) >> (2 * !secure + !user);

	return (level & BIT(0) ? RIGHT_READ : 0) |
	       (level & BIT(4) ? RIGHT_WRITE : 0);
}

bool csu_master_is_secure(const Imx6Csu *s, CsuMaster master)
{
	return !(s->sa & BIT(master));
}

static uint64_t csu_read(void *opaque, hwaddr offset, unsigned size)
{
	const Imx6Csu *s = opaque;

	if (offset < sizeof(s->csl))
		return s->csl[offset / 4];
	return offset == CSU_SA ? s->sa : 0;
}

static uint32_t csl_writable_bits(uint32_t csl)
{
	uint32_t writable = 0;

	for (unsigned shift = 0; shift < 32; shift += CSL_FIELD_BITS) {
		if (!(csl >> shift & CSL_LOCK))
			writable |= CSL_FIELD_MASK << shift;
	}
	return writable;
}

static uint32_t sa_writable_bits(uint32_t sa)
{
	uint32_t locks = sa & SA_LOCKS;

	return ~(locks | locks >> 1);
}

static void merge(uint32_t *reg, uint32_t value, uint32_t writable)
{
	*reg = (*reg & ~writable) | (value & writable);
}

static void csu_write(void *opaque, hwaddr offset, uint64_t value,
		      unsigned size)
{
	Imx6Csu *s = opaque;

	if (offset < sizeof(s->csl))
		merge(&s->csl[offset / 4], value,
		      csl_writable_bits(s->csl[offset / 4]));
	else if (offset == CSU_SA)
		merge(&s->sa, value, sa_writable_bits(s->sa));
	s->rights_changed->notify(s->rights_changed, s);
}

static const MemoryRegionOps csu_ops = {
	.read = csu_read,
	.write = csu_write,
	WORD_REGISTERS,
};

static void csu_reset(DeviceState *dev)
{
	Imx6Csu *s = IMX6_CSU(dev);

	for (unsigned n = 0; n < CSU_CSL_REGISTERS; n++)
		s->csl[n] = CSL_SECURE_ONLY << CSL_FIELD_BITS | CSL_SECURE_ONLY;
	s->sa = 0;
	s->rights_changed->notify(s->rights_changed, s);
}

static void csu_init(Object *obj)
{
	Imx6Csu *s = IMX6_CSU(obj);

	memory_region_init_io(&s->mmio, obj, &csu_ops, s, TYPE_IMX6_CSU,
			      0x1000);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
}

DEFINE_SOC_DEVICE(TYPE_IMX6_CSU, Imx6Csu, csu_init, csu_reset)
