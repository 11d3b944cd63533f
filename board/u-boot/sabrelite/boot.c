// SPDX-License-Identifier: GPL-2.0
/*
 * All that this U-Boot does: read the FIT from the card, verify it, put its
 * parts in place and enter OP-TEE. It changes nothing in the device tree, so
 * the kernel's command line is the one that was signed. Any failure halts.
 */
#include <common.h>
#include <asm/arch/imx-regs.h>
#include <asm/global_data.h>
#include <asm/io.h>
#include <blk.h>
#include <cpu_func.h>
#include <dm.h>
#include <hang.h>
#include <image.h>
#include <init.h>
#include <mmc.h>
#include <serial.h>

#include "card.h"

DECLARE_GLOBAL_DATA_PTR;

#define MICRO_SD_SLOT "mmc@219c000"
#define KEY_NODE "/signature/key-boot"
#define ALGORITHM "sha256,rsa3072"

/* Above the largest initramfs, and below U-Boot itself. */
#define FIT_ADDRESS 0x28000000

#define TZASC_REGION0_ATTRIBUTES 0x108
#define REGION_OPEN_TO_BOTH_WORLDS 0xf0000000

/* The console is disabled, so this goes straight to the port. */
static void __noreturn refuse(const char *why)
{
	serial_puts("rushmore: boot refused: ");
	serial_puts(why);
	serial_puts("\n");
	hang();
}

static void read_card(void *to, u32 size)
{
	lbaint_t sectors = DIV_ROUND_UP(size, RM_CARD_SECTOR);
	struct udevice *slot;
	struct mmc *card;

	if (uclass_get_device_by_name(UCLASS_MMC, MICRO_SD_SLOT, &slot))
		refuse("the microSD slot does not work");
	card = mmc_get_mmc_dev(slot);
	if (mmc_init(card) ||
	    blk_dread(mmc_get_blk_desc(card), RM_CARD_FIT / RM_CARD_SECTOR,
		      sectors, to) != sectors)
		refuse("cannot read the microSD card");
}

/* Returns the FIT's size: the only field that is used before it is verified. */
static u32 read_fit(void *fit)
{
	u32 size;

	read_card(fit, sizeof(struct fdt_header));
	size = fdt_totalsize(fit);
	if (size < sizeof(struct fdt_header) ||
	    size > RM_CARD_FIT_SIZE - RM_CARD_SIGNATURE_SIZE)
		refuse("the card holds no FIT");
	read_card(fit, size + RM_CARD_SIGNATURE_SIZE);
	return size;
}

/*
 * A configuration's signature leaves some of a FIT's bytes out, and is found
 * by parsing the FIT. This one covers them all, before any parser has run.
 */
static void verify_every_byte(void *fit, u32 size)
{
	const struct image_region whole = { fit, size };
	struct image_sign_info key = {
		.name = ALGORITHM,
		.checksum = image_get_checksum_algo(ALGORITHM),
		.crypto = image_get_crypto_algo(ALGORITHM),
		.padding = image_get_padding_algo("pkcs-1.5"),
		.fdt_blob = gd->fdt_blob,
		.required_keynode = fdt_path_offset(gd->fdt_blob, KEY_NODE),
	};

	if (key.required_keynode < 0)
		refuse("U-Boot has no key");
	if (key.crypto->verify(&key, &whole, 1, fit + size,
			       RM_CARD_SIGNATURE_SIZE))
		refuse("the FIT is changed, or is another signer's");
}

static int verified_configuration(const void *fit, u32 size)
{
	int configuration;

	if (fit_check_format(fit, size))
		refuse("the FIT is malformed");
	configuration = fit_conf_get_node(fit, NULL);
	if (configuration < 0 || fit_config_verify(fit, configuration))
		refuse("the FIT's configuration is not signed");
	return configuration;
}

/* Returns the address that it now has. */
static ulong place(const void *fit, int configuration, const char *role)
{
	int part = fit_conf_get_prop_node_index(fit, configuration, role, 0);
	const void *data;
	ulong address;
	size_t size;

	if (part < 0 || fit_image_get_load(fit, part, &address) ||
	    fit_image_get_data_and_size(fit, part, &data, &size))
		refuse("the FIT lacks a part");
	if (!fit_image_verify_with_data(fit, part, gd->fdt_blob, data, size))
		refuse("a part does not match its hash");
	memcpy((void *)address, data, size);
	return address;
}

/*
 * OP-TEE reads the device tree through a non-secure mapping before it programs
 * the TZASCs, and closes region 0 again when it does.
 */
static void open_dram(void)
{
	writel(REGION_OPEN_TO_BOTH_WORLDS,
	       IP2APB_TZASC1_BASE_ADDR + TZASC_REGION0_ATTRIBUTES);
	writel(REGION_OPEN_TO_BOTH_WORLDS,
	       IP2APB_TZASC2_BASE_ADDR + TZASC_REGION0_ATTRIBUTES);
}

/* It never returns, so U-Boot's main loop is never reached. */
int last_stage_init(void)
{
	void (*optee)(ulong zero, ulong also_zero, ulong device_tree);
	void *fit = (void *)FIT_ADDRESS;
	u32 size = read_fit(fit);
	ulong device_tree;
	int configuration;

	verify_every_byte(fit, size);
	configuration = verified_configuration(fit, size);
	place(fit, configuration, FIT_KERNEL_PROP);
	place(fit, configuration, FIT_RAMDISK_PROP);
	device_tree = place(fit, configuration, FIT_FDT_PROP);
	optee = (void *)place(fit, configuration, FIT_FIRMWARE_PROP);

	serial_puts("rushmore: boot verified\n");
	open_dram();
	cleanup_before_linux();
	optee(0, 0, device_tree);
	hang();
}
