// SPDX-License-Identifier: BSD-2-Clause
/* Checks the kernel that booted, and takes over its mappings. */
#include "adopt.h"

#include <hal/soc.h>
#include <hal/tlb.h>
#include <integrity/scan.h>
#include <string.h>

#include "descriptor.h"
#include "tables.h"

#define VECTORS_SIZE 32U
#define SMC_0 0xe1600070U

static uint32_t read_linux(uint32_t physical)
{
	if (physical - RM_LINUX_RAM_BASE >= RM_LINUX_RAM_SIZE)
		return UINT32_MAX; /* breaks a rule at either level */
	return *(const volatile uint32_t *)hal_linux_ram(physical);
}

static uint32_t read_linux_l1(uint32_t linux_l1, uint32_t address)
{
	return read_linux(linux_l1 +
			  (address >> SECTION_SHIFT) * sizeof(uint32_t));
}

static bool is_sound(const struct im_kernel *kernel, uint32_t text)
{
	uint32_t size = kernel->text_end - kernel->text_start;

	return kernel->text_start >= RM_KERNEL_START &&
	       kernel->text_start < kernel->text_end &&
	       kernel->text_end <= VECTORS_SECTION &&
	       !((kernel->text_start | kernel->text_end) % SECTION_SIZE) &&
	       size <= RM_KERNEL_TEXT_WINDOW &&
	       text - RM_LINUX_RAM_BASE <= RM_KERNEL_TEXT_WINDOW - size &&
	       kernel->guarded_vectors - kernel->text_start < size &&
	       !(kernel->guarded_vectors % VECTORS_SIZE);
}

/* Text is read-only by now, so what is scanned is what will run. */
static uint32_t check_text(const struct im_kernel *kernel, uint32_t text,
			   uint32_t *address)
{
	uint32_t size = kernel->text_end - kernel->text_start;
	uint32_t vectors = kernel->guarded_vectors - kernel->text_start;

	for (uint32_t at = 0; at < size; at += HAL_PAGE_SIZE) {
		uint32_t next = at + HAL_PAGE_SIZE;
		int hit = im_scan_page(
			hal_linux_ram(text + at),
			next < size ? hal_linux_ram(text + next) : NULL);

		if (hit >= 0) {
			*address = kernel->text_start + at + hit;
			return RM_FORBIDDEN_CODE;
		}
	}
	for (uint32_t at = 0; at < VECTORS_SIZE; at += sizeof(uint32_t)) {
		*address = kernel->guarded_vectors + at;
		if (read_linux(text + vectors + at) != SMC_0)
			return RM_DENIED;
	}
	return RM_OK;
}

static void map_for_good(uint32_t address, im_copy_t copy)
{
	uint32_t index = (address % SECTION_SIZE) >> PAGE_SHIFT;

	im_tables_write(VECTORS_L2 + index * sizeof(uint32_t),
			im_code_frame(copy) | PAGE_POOL);
}

/* Linux can run it too, and gains an invalidation that it could make anyway. */
static uint32_t map_tlb_stub(void)
{
	im_copy_t copy = im_code_pin();

	if (!copy)
		return RM_FULL;
	memset(hal_pool(im_code_frame(copy)), 0, HAL_PAGE_SIZE);
	memcpy(hal_pool(im_code_frame(copy)), hal_tlb_stub, HAL_TLB_STUB_SIZE);
	hal_pool_publish(im_code_frame(copy), HAL_PAGE_SIZE);
	map_for_good(HAL_TLB_STUB_ADDRESS, copy);
	return RM_OK;
}

/* Linux's high vectors are not in its text, so they run from copies too. */
static uint32_t adopt_vector_page(uint32_t descriptor, uint32_t *address)
{
	im_copy_t copy = im_code_pin();
	int hit;

	if (*address == HAL_TLB_STUB_ADDRESS ||
	    !im_check_page(*address, descriptor) || !copy ||
	    !im_code_fill(copy, descriptor & PAGE_FRAME))
		return RM_DENIED;
	hit = im_scan_page(im_code_bytes(copy), NULL);
	if (hit >= 0) {
		*address += hit;
		return RM_FORBIDDEN_CODE;
	}
	map_for_good(*address, copy);
	return RM_OK;
}

static uint32_t adopt_table(uint32_t table, uint32_t *address)
{
	uint32_t section = *address;

	for (uint32_t i = 0; i < SECTION_SIZE >> PAGE_SHIFT; i++) {
		uint32_t descriptor = read_linux(table + i * sizeof(uint32_t));
		uint32_t result = RM_DENIED;

		*address = section + (i << PAGE_SHIFT);
		if (!descriptor)
			continue;
		if (section == VECTORS_SECTION)
			result = adopt_vector_page(descriptor, address);
		else if (descriptor & PAGE_NEVER_EXECUTE)
			result = im_map(0, *address, descriptor, 0);
		if (result != RM_OK)
			return result;
	}
	return RM_OK;
}

static uint32_t adopt_section(const struct im_kernel *kernel, uint32_t text,
			      uint32_t descriptor, uint32_t *address)
{
	uint32_t offset = *address - kernel->text_start;
	bool is_text = offset < kernel->text_end - kernel->text_start;
	uint32_t entry;

	if (!is_text && !descriptor)
		return RM_OK;
	if (!is_text && (descriptor & L1_TYPE) == L1_TABLE)
		return adopt_table(descriptor & L1_TABLE_ADDRESS, address);

	entry = im_check_section(descriptor, is_text);
	if (!entry || *address == VECTORS_SECTION ||
	    (is_text && (entry & SECTION_FRAME) != text + offset))
		return RM_DENIED;
	im_tables_write(im_tables_l1_entry(IM_KERNEL, *address), entry);
	return RM_OK;
}

uint32_t im_adopt(const struct im_kernel *kernel, uint32_t linux_l1,
		  uint32_t *address)
{
	uint32_t size = kernel->text_end - kernel->text_start;
	uint32_t text =
		read_linux_l1(linux_l1, kernel->text_start) & SECTION_FRAME;
	uint32_t result;

	*address = kernel->text_start;
	if (!is_sound(kernel, text))
		return RM_DENIED;

	hal_linux_ram_clean(text, size);
	hal_soc_lock_down(text, text + size);
	im_set_text_frames(text, text + size);
	result = check_text(kernel, text, address);

	im_tables_init();
	im_tables_write(im_tables_l1_entry(IM_KERNEL, VECTORS_SECTION),
			VECTORS_L2 | L1_TABLE);
	for (uint32_t section = RM_KERNEL_START; section && result == RM_OK;
	     section += SECTION_SIZE) {
		*address = section;
		result = adopt_section(kernel, text,
				       read_linux_l1(linux_l1, section),
				       address);
	}
	return result == RM_OK ? map_tlb_stub() : result;
}
