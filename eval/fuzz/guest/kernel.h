/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's powers, by way of the dev profile's attack driver. */
#ifndef FUZZ_GUEST_KERNEL_H
#define FUZZ_GUEST_KERNEL_H

#include "../../attacks/driver/attack.h"

/* Each of these ends the program if it cannot be done. */
void kernel_open(void);
void kernel_use(unsigned long power, struct attack_args *args);
void run_on_core(unsigned long core);

#endif
