// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/registerfields.h"
#include "soc-device.h"
#include "tzc380.h"

REG32(CONFIGURATION, 0x000)
REG32(ACTION, 0x004)
FIELD(ACTION, ERROR, 0, 1)
FIELD(ACTION, INTERRUPT, 1, 1)
REG32(LOCKDOWN_RANGE, 0x008)
FIELD(LOCKDOWN_RANGE, REGIONS, 0, 4)
FIELD(LOCKDOWN_RANGE, ENABLE, 31, 1)
REG32(LOCKDOWN_SELECT, 0x00c)
FIELD(LOCKDOWN_SELECT, RANGE, 0, 1)
FIELD(LOCKDOWN_SELECT, INVERSION, 1, 1)
FIELD(LOCKDOWN_SELECT, SPECULATION, 2, 1)
REG32(INT_STATUS, 0x010)
FIELD(INT_STATUS, FAILED, 0, 1)
FIELD(INT_STATUS, OVERRUN, 1, 1)
REG32(INT_CLEAR, 0x014)
REG32(FAIL_ADDRESS_LOW, 0x020)
REG32(FAIL_CONTROL, 0x028)
FIELD(FAIL_CONTROL, PRIVILEGED, 20, 1)
FIELD(FAIL_CONTROL, NONSECURE, 21, 1)
FIELD(FAIL_CONTROL, WRITE, 24, 1)
REG32(SPECULATION, 0x030)
REG32(INVERSION, 0x034)
REG32(REGIONS, 0x100)
REG32(IDENTIFICATION, 0xfd0)

#define REGION_STRIDE 0x10
REG32(REGION_SETUP_LOW, 0x0)
REG32(REGION_ATTR, 0x8)
FIELD(REGION_ATTR, ENABLE, 0, 1)
FIELD(REGION_ATTR, SIZE, 1, 6)
FIELD(REGION_ATTR, SUBREGION_DISABLE, 8, 8)
FIELD(REGION_ATTR, NONSECURE, 28, 2)
FIELD(REGION_ATTR, SECURE, 30, 2)

#define ATTR_RIGHTS (R_REGION_ATTR_SECURE_MASK | R_REGION_ATTR_NONSECURE_MASK)
#define ATTR_WRITABLE                                                        \
	(ATTR_RIGHTS | R_REGION_ATTR_ENABLE_MASK | R_REGION_ATTR_SIZE_MASK | \
	 R_REGION_ATTR_SUBREGION_DISABLE_MASK)

#define ADDRESS_BITS 32
#define MIN_REGION_BITS 15
#define SUBREGIONS 8

static const uint8_t identification[] = {
	0x04, 0, 0, 0, 0x80, 0xb3, 0x1b, 0x00, 0x0d, 0xf0, 0x05, 0xb1,
};

static hwaddr region_size(const Tzc380Region *region)
{
	unsigned bits = FIELD_EX32(region->attributes, REGION_ATTR, SIZE) + 1;

	return BIT_ULL(MIN(MAX(bits, MIN_REGION_BITS), ADDRESS_BITS));
}

static bool region_covers(const Tzc380Region *region, hwaddr addr, hwaddr *end)
{
	hwaddr size = region_size(region);
	hwaddr base = ROUND_DOWN((hwaddr)region->base, size);
	hwaddr subregion_size = size / SUBREGIONS;
	unsigned subregion;

	if (!(region->attributes & R_REGION_ATTR_ENABLE_MASK) ||
	    addr >= base + size)
		return false;
	if (addr < base) {
		*end = MIN(*end, base);
		return false;
	}
	subregion = (addr - base) / subregion_size;
	*end = MIN(*end, base + (subregion + 1) * subregion_size);
	return !(
		FIELD_EX32(region->attributes, REGION_ATTR, SUBREGION_DISABLE) &
		BIT(subregion));
}

unsigned tzc380_rights(const Tzc380 *s, bool secure, hwaddr addr, hwaddr *end)
{
	unsigned n = TZC380_REGIONS - 1;
	unsigned secure_rights, nonsecure_rights;

	if (!s->enabled)
		return RIGHT_ALL;
	/* The highest region wins, and region 0 lies under them all. */
	while (n && !region_covers(&s->regions[n], addr, end))
		n--;
	secure_rights =
		FIELD_EX32(s->regions[n].attributes, REGION_ATTR, SECURE);
	nonsecure_rights =
		FIELD_EX32(s->regions[n].attributes, REGION_ATTR, NONSECURE);
	if (!s->inversion)
		secure_rights |= nonsecure_rights;
	return secure ? secure_rights : nonsecure_rights;
}

static void update_irq(Tzc380 *s)
{
	qemu_set_irq(s->irq,
		     s->int_status && (s->action & R_ACTION_INTERRUPT_MASK));
}

MemTxResult tzc380_fail(Tzc380 *s, const BusAccess *access)
{
	if (s->int_status) {
		s->int_status |= R_INT_STATUS_OVERRUN_MASK;
	} else {
		s->int_status = R_INT_STATUS_FAILED_MASK;
		s->fail_address = access->addr;
		s->fail_control =
			access->write << R_FAIL_CONTROL_WRITE_SHIFT |
			!access->secure << R_FAIL_CONTROL_NONSECURE_SHIFT |
			!access->user << R_FAIL_CONTROL_PRIVILEGED_SHIFT;
	}
	update_irq(s);
	return s->action & R_ACTION_ERROR_MASK ? MEMTX_DECODE_ERROR : MEMTX_OK;
}

static bool is_region_register(hwaddr offset)
{
	return offset >= A_REGIONS &&
	       offset < A_REGIONS + TZC380_REGIONS * REGION_STRIDE;
}

static uint32_t read_region(const Tzc380 *s, hwaddr offset)
{
	const Tzc380Region *region = &s->regions[offset / REGION_STRIDE];

	switch (offset % REGION_STRIDE) {
	case A_REGION_SETUP_LOW:
		return region->base;
	case A_REGION_ATTR:
		return region->attributes;
	default:
		return 0;
	}
}

static uint64_t tzc380_read(void *opaque, hwaddr offset, unsigned size)
{
	const Tzc380 *s = opaque;

	if (is_region_register(offset))
		return read_region(s, offset - A_REGIONS);
	if (offset >= A_IDENTIFICATION)
		return identification[(offset - A_IDENTIFICATION) / 4];
	switch (offset) {
	case A_CONFIGURATION:
		return (ADDRESS_BITS - 1) << 8 | (TZC380_REGIONS - 1);
	case A_ACTION:
		return s->action;
	case A_LOCKDOWN_RANGE:
		return s->lockdown_range;
	case A_LOCKDOWN_SELECT:
		return s->lockdown_select;
	case A_INT_STATUS:
		return s->int_status;
	case A_FAIL_ADDRESS_LOW:
		return s->fail_address;
	case A_FAIL_CONTROL:
		return s->fail_control;
	case A_SPECULATION:
		return s->speculation;
	case A_INVERSION:
		return s->inversion;
	default:
		return 0;
	}
}

/* The locked range counts down from the last region. */
static bool region_is_locked(const Tzc380 *s, unsigned n)
{
	return s->boot_locked &&
	       (s->lockdown_range & R_LOCKDOWN_RANGE_ENABLE_MASK) &&
	       TZC380_REGIONS - 1 - n <=
		       FIELD_EX32(s->lockdown_range, LOCKDOWN_RANGE, REGIONS);
}

static void write_region(Tzc380 *s, hwaddr offset, uint32_t value)
{
	unsigned n = offset / REGION_STRIDE;
	Tzc380Region *region = &s->regions[n];

	if (region_is_locked(s, n))
		return;
	if (offset % REGION_STRIDE == A_REGION_ATTR)
		region->attributes = value & (n ? ATTR_WRITABLE : ATTR_RIGHTS);
	else if (offset % REGION_STRIDE == A_REGION_SETUP_LOW && n)
		region->base = ROUND_DOWN(value, BIT(MIN_REGION_BITS));
}

static void write_control(Tzc380 *s, hwaddr offset, uint32_t value)
{
	uint32_t locks = s->boot_locked ? s->lockdown_select : 0;

	switch (offset) {
	case A_ACTION:
		s->action = value & 3;
		break;
	case A_LOCKDOWN_RANGE:
		if (!(locks & R_LOCKDOWN_SELECT_RANGE_MASK))
			s->lockdown_range =
				value & (R_LOCKDOWN_RANGE_ENABLE_MASK |
					 R_LOCKDOWN_RANGE_REGIONS_MASK);
		break;
	case A_LOCKDOWN_SELECT:
		if (!s->boot_locked)
			s->lockdown_select = value & 7;
		break;
	case A_INT_CLEAR:
		s->int_status = 0;
		break;
	case A_SPECULATION:
		if (!(locks & R_LOCKDOWN_SELECT_SPECULATION_MASK))
			s->speculation = value & 3;
		break;
	case A_INVERSION:
		if (!(locks & R_LOCKDOWN_SELECT_INVERSION_MASK))
			s->inversion = value & 1;
		break;
	}
}

static void announce_rights(Tzc380 *s)
{
	s->rights_changed->notify(s->rights_changed, s);
}

static void tzc380_write(void *opaque, hwaddr offset, uint64_t value,
			 unsigned size)
{
	Tzc380 *s = opaque;

	if (is_region_register(offset))
		write_region(s, offset - A_REGIONS, value);
	else
		write_control(s, offset, value);
	update_irq(s);
	announce_rights(s);
}

static const MemoryRegionOps tzc380_ops = {
	.read = tzc380_read,
	.write = tzc380_write,
	WORD_REGISTERS,
};

static void set_enable(void *opaque, int line, int level)
{
	Tzc380 *s = opaque;

	s->enabled = level;
	announce_rights(s);
}

static void set_boot_lock(void *opaque, int line, int level)
{
	TZC380(opaque)->boot_locked = level;
}

static void tzc380_reset(DeviceState *dev)
{
	Tzc380 *s = TZC380(dev);

	s->action = R_ACTION_ERROR_MASK;
	s->lockdown_range = s->lockdown_select = 0;
	s->int_status = s->fail_address = s->fail_control = 0;
	s->speculation = s->inversion = 0;
	s->regions[0].attributes = R_REGION_ATTR_SECURE_MASK;
	for (unsigned n = 1; n < TZC380_REGIONS; n++) {
		s->regions[n].base = 0;
		s->regions[n].attributes =
			FIELD_DP32(0, REGION_ATTR, SIZE, MIN_REGION_BITS - 1);
	}
	update_irq(s);
	announce_rights(s);
}

static void tzc380_init(Object *obj)
{
	Tzc380 *s = TZC380(obj);

	memory_region_init_io(&s->mmio, obj, &tzc380_ops, s, TYPE_TZC380,
			      0x1000);
	sysbus_init_mmio(SYS_BUS_DEVICE(s), &s->mmio);
	sysbus_init_irq(SYS_BUS_DEVICE(s), &s->irq);
	qdev_init_gpio_in_named(DEVICE(s), set_enable, "enable", 1);
	qdev_init_gpio_in_named(DEVICE(s), set_boot_lock, "boot-lock", 1);
}

DEFINE_SOC_DEVICE(TYPE_TZC380, Tzc380, tzc380_init, tzc380_reset)
