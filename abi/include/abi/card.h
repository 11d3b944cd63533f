/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The SD card. Plain numbers only, in bytes: the build tool reads
 * this file too. Linux can write all of the card, so none of it is trusted.
 */
#ifndef ABI_CARD_H
#define ABI_CARD_H

#define RM_CARD_SECTOR 0x200
#define RM_CARD_SIZE 0x20000000

/* Where the boot ROM looks. U-Boot may run up to the store. */
#define RM_CARD_LOADER 0x400

/*
 * Where release 0.1 kept its revocation list: a sector that starts with the label,
 * and then two copies (abi/policy.h), each padded with zeros. It is now only read.
 */
#define RM_CARD_STORE 0xc0000
#define RM_CARD_STORE_LABEL "rushmore-card-1"
#define RM_CARD_SLOT_SIZE 0x10000

/*
 * Partition 1: a FIT, and straight after it the boot key's signature of all of
 * the FIT, in RSA-3072 with PKCS #1 v1.5 and SHA-256. The image's version is in
 * the FIT's header, big-endian, in place of the number of a core.
 */
#define RM_CARD_FIT 0x100000
#define RM_CARD_FIT_SIZE 0x7f00000
#define RM_CARD_SIGNATURE_SIZE 384
#define RM_CARD_FIT_VERSION 28

/* Partition 2: an ext2 filesystem, up to the second FIT. */
#define RM_CARD_DATA 0x8000000

/* The other slot. It is as partition 1, and is in no partition. */
#define RM_CARD_SECOND_FIT 0x10000000

#endif
