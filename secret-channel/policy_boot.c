// SPDX-License-Identifier: BSD-2-Clause
/*
 * A signed image carries a revocation list in its device tree. It comes into
 * force before Linux starts, so Linux can neither skip it nor go back past it.
 */
#include <hal/platform.h>
#include <initcall.h>
#include <kernel/dt.h>
#include <libfdt.h>

#include "channel.h"

static TEE_Result set_boot_policy(void)
{
	void *tree = get_external_dt();
	int size = 0;
	void *list =
		fdt_getprop_w(tree, fdt_path_offset(tree, "/secure-chosen"),
			      "rushmore,revocations", &size);

	if (!list && size == -FDT_ERR_NOTFOUND)
		return TEE_SUCCESS;
	if (!list || ch_policy_set((struct ch_shared){ list, size }))
		hal_panic("the device tree's revocation list is refused");
	return TEE_SUCCESS;
}
driver_init_late(set_boot_policy);
