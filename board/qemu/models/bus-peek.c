// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads RAM as a view would, without counting or recording a denial. */
#include "qemu/osdep.h"
#include "hw/arm/fsl-imx6.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "bus.h"

/* No larger than the smallest subregion, so each has one set of rights. */
#define DUMP_PAGE (4 * KiB)

static const uint8_t *readable_ddr(const BusView *view, hwaddr addr,
				   hwaddr *end)
{
	hwaddr offset = (addr - DDR_BASE) % DDR_SIZE;

	*end = MIN(*end, MIN(addr - offset + DDR_SIZE, BUS_SIZE));
	if (!(bus_ddr_rights(view, addr, end) & RIGHT_READ))
		return NULL;
	return (uint8_t *)memory_region_get_ram_ptr(view->bus->ddr) + offset;
}

static const uint8_t *readable_ocram(const BusView *view, hwaddr addr,
				     hwaddr *end)
{
	const Imx6Csu *csu = view->bus->csu;
	unsigned rights = csu_rights(csu, CSL_OCRAM, view->secure, true);

	if (!view->dma)
		rights |= csu_rights(csu, CSL_OCRAM, view->secure, false);
	*end = MIN(*end, FSL_IMX6_OCRAM_ADDR + FSL_IMX6_OCRAM_SIZE);
	if (!(rights & RIGHT_READ))
		return NULL;
	return (uint8_t *)memory_region_get_ram_ptr(view->bus->ocram) +
	       (addr - FSL_IMX6_OCRAM_ADDR);
}

/* The bytes at @addr, or NULL. Lowers *@end to where that answer ends. */
static const uint8_t *readable_ram(const BusView *view, hwaddr addr,
				   hwaddr *end)
{
	if (addr >= BUS_SIZE)
		return NULL;
	if (addr >= DDR_BASE)
		return readable_ddr(view, addr, end);
	if (addr - FSL_IMX6_OCRAM_ADDR < FSL_IMX6_OCRAM_SIZE)
		return readable_ocram(view, addr, end);
	*end = MIN(*end,
		   addr < FSL_IMX6_OCRAM_ADDR ? FSL_IMX6_OCRAM_ADDR : DDR_BASE);
	return NULL;
}

void bus_peek(const BusView *view, hwaddr addr, uint8_t *buf, hwaddr size)
{
	for (hwaddr done = 0; done < size;) {
		hwaddr end = addr + size;
		const uint8_t *ram = readable_ram(view, addr + done, &end);
		hwaddr length = end - (addr + done);

		if (ram)
			memcpy(buf + done, ram, length);
		else
			memset(buf + done, 0, length);
		done += length;
	}
}

/* The dump holds the DDR and then the OCRAM. One open alias is enough. */
static const uint8_t *dump_page(const BusView *view, hwaddr offset)
{
	const uint8_t *page = NULL;
	hwaddr end = BUS_SIZE;

	if (offset >= DDR_SIZE)
		return readable_ocram(
			view, FSL_IMX6_OCRAM_ADDR + offset - DDR_SIZE, &end);
	for (unsigned copy = 0; copy < DDR_COPIES && !page; copy++)
		page = readable_ram(view, DDR_BASE + copy * DDR_SIZE + offset,
				    &end);
	return page;
}

static bool write_dump(const BusView *view, int fd)
{
	const hwaddr size = DDR_SIZE + FSL_IMX6_OCRAM_SIZE;

	if (ftruncate(fd, size))
		return false;
	for (hwaddr offset = 0; offset < size; offset += DUMP_PAGE) {
		const uint8_t *page = dump_page(view, offset);

		if (!page || buffer_is_zero(page, DUMP_PAGE))
			continue;
		if (lseek(fd, offset, SEEK_SET) < 0 ||
		    qemu_write_full(fd, page, DUMP_PAGE) != DUMP_PAGE)
			return false;
	}
	return true;
}

void bus_dump_ram(const BusView *view, const char *path, Error **errp)
{
	int fd = qemu_create(path, O_WRONLY | O_TRUNC, 0600, errp);

	if (fd < 0)
		return;
	if (!write_dump(view, fd))
		error_setg_errno(errp, errno, "cannot write RAM to '%s'", path);
	close(fd);
}
