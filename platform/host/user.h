/* SPDX-License-Identifier: BSD-2-Clause */
/* What a host test can see of the secure world's user mode, and must play. */
#ifndef HAL_HOST_USER_H
#define HAL_HOST_USER_H

#include <hal/user.h>

/* The one entry that each table comes with: privileged, and global. */
#define HOST_FIRMWARE_SECTION (RM_OPTEE_RAM_BASE | 0x402U)

struct host_user {
	bool has_begun, key_domain_is_open;
	unsigned int table;
	/* The floating-point unit, whichever world is using it. */
	struct rm_shield_extras unit;
	/* What the test says of the abort that it returns. */
	uint32_t fault_status, fault_address;
};

/* That of host_core. */
struct host_user *host_user(void);

/* The test's own: plays user mode, and is told of each broadcast. */
enum rm_shield_exception host_user_run(struct rm_shield_regs *regs);
void host_user_invalidated(unsigned int table);

#endif
