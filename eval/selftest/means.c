// SPDX-License-Identifier: BSD-2-Clause
/* What several checks need. */
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#define LINK_SECONDS 10

uint32_t probe(enum rm_probe what)
{
	struct smc answer = SMC(RM_SMC_PROBE, what);

	REQUIRE(answer.r[0] != RM_SMC_UNKNOWN);
	return answer.r[1];
}

uint32_t read_register(uint32_t physical)
{
	uint32_t word;

	REQUIRE(physical_read(physical, &word));
	return word;
}

bool is_stopped(const char *name)
{
	FOR_EACH(attack)
	if (!strcmp(attack->name, name))
		return !attack->run();
	broken(name, __LINE__);
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static short ethernet_flags(unsigned long command, short flags)
{
	struct ifreq eth0 = { .ifr_name = "eth0", .ifr_flags = flags };
	int any = socket(AF_INET, SOCK_DGRAM, 0);

	REQUIRE(!ioctl(any, command, &eth0));
	close(any);
	return eth0.ifr_flags;
}

bool set_ethernet_up(bool up)
{
	short was = ethernet_flags(SIOCGIFFLAGS, 0);

	ethernet_flags(SIOCSIFFLAGS,
		       (short)(up ? was | IFF_UP : was & ~IFF_UP));
	return was & IFF_UP;
}

bool has_ethernet_link(void)
{
	double deadline = seconds_now() + LINK_SECONDS;
	bool was_up = set_ethernet_up(true), has_link = false;

	while (!has_link && seconds_now() < deadline) {
		usleep(100000);
		has_link = ethernet_flags(SIOCGIFFLAGS, 0) & IFF_RUNNING;
	}
	set_ethernet_up(was_up);
	return has_link;
}
