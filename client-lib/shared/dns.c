// SPDX-License-Identifier: BSD-2-Clause
/* The shared library's resolver: glibc's, whose modules a dynamic app lists. */
#include <netdb.h>

int rushmore__getaddrinfo(const char *host, const char *port,
			  const struct addrinfo *hints,
			  struct addrinfo **result)
{
	return getaddrinfo(host, port, hints, result);
}

void rushmore__freeaddrinfo(struct addrinfo *result)
{
	freeaddrinfo(result);
}
