// SPDX-License-Identifier: GPL-2.0
/*
 * All that this U-Boot does: choose one of the card's two FITs, verify it, put its
 * parts in place and enter OP-TEE. In the device tree it only says which FIT that
 * was, so the kernel's command line is the one that was signed.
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
#include <u-boot/sha256.h>

#include "abi/card.h"
#include "abi/trust.h"
#include "trials.h"

DECLARE_GLOBAL_DATA_PTR;

#define MICRO_SD_SLOT "mmc@219c000"
#define KEY_NODE "/signature/key-boot"
#define ALGORITHM "sha256,rsa3072"

/* Above the largest initramfs, and below U-Boot itself. */
#define FIT_ADDRESS 0x28000000

#define TZASC_REGION0_ATTRIBUTES 0x108
#define REGION_OPEN_TO_BOTH_WORLDS 0xf0000000

struct slot {
	u32 start;
	/* From the FIT's header: all that is used before it is verified. */
	u32 size, version;
	const char *fault;
};

/* The console is disabled, so this goes straight to the port. */
static void say(const char *what, const char *why)
{
	serial_puts("rushmore: ");
	serial_puts(what);
	serial_puts(why);
	serial_puts("\n");
}

static void __noreturn refuse(const char *why)
{
	say("boot refused: ", why);
	hang();
}

static bool read_card(void *to, u32 start, u32 size)
{
	lbaint_t sectors = DIV_ROUND_UP(size, RM_CARD_SECTOR);
	struct udevice *slot;
	struct mmc *card;

	if (uclass_get_device_by_name(UCLASS_MMC, MICRO_SD_SLOT, &slot))
		refuse("the microSD slot does not work");
	card = mmc_get_mmc_dev(slot);
	if (mmc_init(card))
		refuse("cannot read the microSD card");
	return blk_dread(mmc_get_blk_desc(card), start / RM_CARD_SECTOR,
			 sectors, to) == sectors;
}

static struct slot look_at(void *fit, u32 start, u32 floor)
{
	struct slot slot = { start, .fault = "the card holds no FIT" };

	if (!read_card(fit, start, sizeof(struct fdt_header)))
		return slot;
	slot.size = fdt_totalsize(fit);
	if (slot.size < sizeof(struct fdt_header) ||
	    slot.size > RM_CARD_FIT_SIZE - RM_CARD_SIGNATURE_SIZE)
		return slot;
	slot.version = fdt_boot_cpuid_phys(fit);
	slot.fault = slot.version < floor ?
			     "the FIT is older than one that has proved good" :
			     NULL;
	return slot;
}

/*
 * A configuration's signature leaves some of a FIT's bytes out, and is found
 * by parsing the FIT. This one covers them all, before any parser has run.
 */
static bool has_every_byte_signed(void *fit, u32 size)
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
	return !key.crypto->verify(&key, &whole, 1, fit + size,
				   RM_CARD_SIGNATURE_SIZE);
}

/* A card may answer differently the second time, so the version is compared again. */
static bool load(void *fit, struct slot *slot)
{
	if (slot->fault)
		return false;
	if (!read_card(fit, slot->start, slot->size + RM_CARD_SIGNATURE_SIZE))
		slot->fault = "cannot read the microSD card";
	else if (!has_every_byte_signed(fit, slot->size) ||
		 fdt_boot_cpuid_phys(fit) != slot->version)
		slot->fault = "the FIT is changed, or is another signer's";
	return !slot->fault;
}

/*
 * Loads the newer FIT, on trial if it has not proved good and there is one to go back to.
 * When it has had its trials, or is damaged, the other is loaded.
 */
static struct slot choose(void *fit, u32 *flags)
{
	struct slot newer, older;
	u32 floor;

	if (!read_floor(&floor))
		refuse("cannot read the flash");
	newer = look_at(fit, RM_CARD_FIT, floor);
	older = look_at(fit, RM_CARD_SECOND_FIT, floor);
	if (!older.fault && (newer.fault || older.version > newer.version))
		swap(newer, older);
	if (load(fit, &newer)) {
		if (newer.version == floor || older.fault)
			return newer;
		if (begin_trial(newer.version)) {
			say("a new image is on trial", "");
			*flags = RM_BOOT_ON_TRIAL;
			return newer;
		}
	}
	if (load(fit, &older)) {
		say("going back: ",
		    newer.fault ?: "the new image did not prove good");
		return older;
	}
	if (!load(fit, &newer))
		refuse(newer.fault);
	return newer;
}

/* An image of release 0.1 has no place for this. */
static void say_which(void *device_tree, const void *fit, struct slot slot,
		      u32 flags)
{
	int size;
	struct rm_boot *boot = fdt_getprop_w(
		device_tree, fdt_path_offset(device_tree, "/secure-chosen"),
		"rushmore,trust", &size);

	if (!boot || size < sizeof(*boot))
		return;
	sha256_csum_wd(fit, slot.size + RM_CARD_SIGNATURE_SIZE,
		       boot->image_hash, CHUNKSZ_SHA256);
	boot->flags |=
		flags | (slot.start == RM_CARD_FIT ? 0 : RM_BOOT_SECOND_SLOT);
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
	u32 flags = 0;
	const struct slot slot = choose(fit, &flags);
	ulong device_tree;
	int configuration;

	configuration = verified_configuration(fit, slot.size);
	place(fit, configuration, FIT_KERNEL_PROP);
	place(fit, configuration, FIT_RAMDISK_PROP);
	device_tree = place(fit, configuration, FIT_FDT_PROP);
	optee = (void *)place(fit, configuration, FIT_FIRMWARE_PROP);

	say_which((void *)device_tree, fit, slot, flags);
	say("boot verified", "");
	open_dram();
	cleanup_before_linux();
	optee(0, 0, device_tree);
	hang();
}
