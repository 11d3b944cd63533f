// SPDX-License-Identifier: GPL-2.0-or-later
/* Moves a CAAM command's data to or from guest memory. */
#include "qemu/osdep.h"
#include "caam-job.h"

#define ENTRY_LENGTH_MASK 0x3fffffff
#define ENTRY_FINAL BIT(30)
#define ENTRY_EXTENSION BIT(31)
#define ENTRY_OFFSET_MASK 0x1fff
/* Stands in for the watchdog that ends a table which loops. */
#define MAX_ENTRIES 65536

typedef struct ScatterEntry {
	uint32_t reserved;
	uint32_t addr;
	uint32_t length;
	uint32_t offset;
} ScatterEntry;

static bool dma(AddressSpace *as, uint32_t addr, void *data, uint32_t size,
		bool write)
{
	return address_space_rw(as, addr, MEMTXATTRS_UNSPECIFIED, data, size,
				write) == MEMTX_OK;
}

static CaamStatus transfer_scattered(const CaamBuffer *buffer, uint8_t *data,
				     bool write)
{
	uint32_t table = buffer->addr, done = 0;

	for (unsigned n = 0; done < buffer->size; n++) {
		uint32_t addr, length, size;
		ScatterEntry entry;

		if (n == MAX_ENTRIES)
			return STATUS_WATCHDOG;
		if (!dma(buffer->as, table, &entry, sizeof(entry), false))
			return STATUS_DMA;
		addr = le32_to_cpu(entry.addr);
		length = le32_to_cpu(entry.length);
		if (length & ENTRY_EXTENSION) {
			table = addr;
			continue;
		}
		addr += le32_to_cpu(entry.offset) & ENTRY_OFFSET_MASK;
		size = MIN(length & ENTRY_LENGTH_MASK, buffer->size - done);
		if (!dma(buffer->as, addr, data + done, size, write))
			return STATUS_DMA;
		done += size;
		if (length & ENTRY_FINAL)
			break;
		table += sizeof(entry);
	}
	return done == buffer->size ? 0 : STATUS_SCATTER_LENGTH;
}

CaamStatus caam_buffer_transfer(const CaamBuffer *buffer, uint8_t *data,
				bool write)
{
	if (buffer->scattered)
		return transfer_scattered(buffer, data, write);
	if (!dma(buffer->as, buffer->addr, data, buffer->size, write))
		return STATUS_DMA;
	return 0;
}
