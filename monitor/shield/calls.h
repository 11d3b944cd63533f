/* SPDX-License-Identifier: BSD-2-Clause */
/* The shield's calls of abi/smc.h. */
#ifndef MON_SHIELD_CALLS_H
#define MON_SHIELD_CALLS_H

#include "../core.h"

uint32_t mon_shield_start(struct mon_core *core);
/* Drops the lock while the thread runs. */
uint32_t mon_shield_run(struct mon_core *core);
uint32_t mon_shield_share(struct mon_core *core);
uint32_t mon_shield_unshare(struct mon_core *core);
uint32_t mon_shield_adopt(struct mon_core *core);
uint32_t mon_shield_end(struct mon_core *core);
uint32_t mon_linux_touch(struct mon_core *core);

#endif
