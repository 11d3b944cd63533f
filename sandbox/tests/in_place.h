/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A host test has no user mode. So the keeper, and each module that it links in, is
 * simply called, and the core's functions are such a module's SDK.
 */
#ifndef SANDBOX_IN_PLACE_H
#define SANDBOX_IN_PLACE_H

#include <display/service.h>
#include <hal/registry.h>
#include <sandbox/modules.h>

HAL_REGISTRY_DECLARE(rm_services, struct rm_service);

/* NULL unless such a module has that UUID. */
const struct rm_service *in_place_service(const uint8_t *uuid);

/* Starts the keeper afresh, on the same flash, with a struct rm_boot and what follows it. */
enum rushmore_status in_place_reboot(const void *boot, size_t size);

#endif
