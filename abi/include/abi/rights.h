/* SPDX-License-Identifier: BSD-2-Clause */
/* How an app and a secure service are named, and what an app may do. */
#ifndef ABI_RIGHTS_H
#define ABI_RIGHTS_H

#ifdef CONFIG_RUSHMORE_GUARD
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define RM_NAME_SIZE 32
#define RM_UUID_SIZE 16
#define RM_MAX_SERVICES 8
/* An app numbers its own surfaces, from 0 to below its manifest's count. */
#define RM_MAX_SURFACES 32

/* 8f1d5c52-6b0e-4a77-9c43-52d1a7e0b901, in the order that it is written. */
#define RM_DEFAULT_SERVICE_UUID                                             \
	{                                                                   \
		0x8f, 0x1d, 0x5c, 0x52, 0x6b, 0x0e, 0x4a, 0x77, 0x9c, 0x43, \
			0x52, 0xd1, 0xa7, 0xe0, 0xb9, 0x01                  \
	}

/* As its manifest gives them. */
struct rm_rights {
	/* The part of the panel that the app may draw on. */
	uint16_t x, y, width, height;
	uint16_t max_surfaces;
	uint16_t service_count;
	uint8_t services[RM_MAX_SERVICES][RM_UUID_SIZE];
};

#endif
