/* SPDX-License-Identifier: BSD-2-Clause */
/* What the gate needs in either world. */
#ifndef MON_GATE_H
#define MON_GATE_H

#include <monitor/process.h>

/* Sets r4 to r12 for the operation in r0, as abi/gate.h has it. Lock held. */
void mon_gate_prepare(const struct mon_process *process, uint32_t r[13]);
/* Only with MODE=rehash: whether each page is still the signed one. */
bool mon_rehash(const struct mon_process *process);

#endif
