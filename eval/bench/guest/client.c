// SPDX-License-Identifier: BSD-2-Clause
/* The SeCReT paper's client: it encrypts a payload with TEA, and prints it. */
#include <err.h>
#include <gate/call.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../crypto-reg-only/tests/plain_tea.h"

int main(int argc, char **argv)
{
	static uint8_t payload[RM_GATE_MAX_LENGTH], sealed[RM_GATE_MAX_LENGTH];
	static const uint32_t key[4] = { 1, 2, 3, 4 };
	size_t size = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;

	if (!size || size > sizeof(payload))
		errx(2, "usage: gate|plain BYTES");
	memset(payload, 'a', size);
	if (!strcmp(argv[1], "plain"))
		plain_tea_encrypt(key, payload, size, sealed);
	else if (rm_gate_tea_encrypt(sealed, payload, size) != RM_GATE_OK)
		errx(1, "the gate did not encrypt");
	return fwrite(sealed, size, 1, stdout) != 1;
}
