// SPDX-License-Identifier: BSD-2-Clause
/*
 * Compares the monitor's checks with host/descriptor_rule.h, on every 32-bit
 * value at each level. An argument of N takes only every Nth frame.
 */
#include <stdio.h>
#include <stdlib.h>

#include "../../../integrity-monitor/descriptor.h"
#include "../host/descriptor_rule.h"

static const struct text_frames text = { 0x10100000, 0x10500000 };
/* The last of the user's, the first of the gap, and the first of the kernel's. */
static const uint32_t addresses[] = { 0x7efff000, 0x7f000000, 0x80000000 };

static unsigned long long compared, accepted;

static void compare(const char *what, uint32_t descriptor, uint32_t monitor,
		    uint32_t rule)
{
	compared++;
	accepted += rule != 0;
	if (monitor == rule)
		return;
	printf("%s %#x: the monitor gives %#x, and the rule %#x\n", what,
	       descriptor, monitor, rule);
	exit(EXIT_FAILURE);
}

static void compare_frame(uint32_t frame)
{
	enum page_use use = use_of(frame, text);

	for (uint32_t low = 0; low < 1U << PAGE_SHIFT; low++) {
		uint32_t value = frame | low;

		for (size_t i = 0; i < sizeof(addresses) / sizeof(*addresses);
		     i++)
			compare("page", value,
				im_check_page(addresses[i], value),
				page_by_rule(addresses[i], value, use));
		for (int in_text = 0; in_text <= 1; in_text++)
			compare("section", value,
				im_check_section(value, in_text),
				section_by_rule(value, in_text, text));
	}
}

int main(int argc, char **argv)
{
	uint32_t stride = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;

	im_set_text_frames(text.start, text.end);
	for (uint32_t page = 0; page < 1U << 20; page += stride)
		compare_frame(page << PAGE_SHIFT);
	printf("%llu %llu\n", compared, accepted);
	return 0;
}
