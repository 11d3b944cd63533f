// SPDX-License-Identifier: BSD-2-Clause
/*
 * The resolver that our libcurl is linked to. glibc's can load code, which
 * would end the app's attestation, so a name must be in /etc/hosts.
 */
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

struct answer {
	struct addrinfo info;
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} address;
};

/* The address on a line that names the host, or NULL. */
static const char *address_on(char *line, const char *host)
{
	const char *number, *name;
	char *rest;

	line[strcspn(line, "#")] = '\0';
	number = strtok_r(line, BLANKS, &rest);
	while (number && (name = strtok_r(NULL, BLANKS, &rest)))
		if (!strcasecmp(name, host))
			return number;
	return NULL;
}

static struct addrinfo *new_answer(const char *number, in_port_t port)
{
	struct answer *answer = calloc(1, sizeof(*answer));
	struct addrinfo *info;

	if (!answer)
		return NULL;
	info = &answer->info;
	if (inet_pton(AF_INET, number, &answer->address.v4.sin_addr) == 1) {
		answer->address.v4.sin_family = AF_INET;
		answer->address.v4.sin_port = port;
		info->ai_addrlen = sizeof(answer->address.v4);
	} else if (inet_pton(AF_INET6, number, &answer->address.v6.sin6_addr) ==
		   1) {
		answer->address.v6.sin6_family = AF_INET6;
		answer->address.v6.sin6_port = port;
		info->ai_addrlen = sizeof(answer->address.v6);
	} else {
		free(answer);
		return NULL;
	}
	info->ai_addr = (struct sockaddr *)&answer->address;
	info->ai_family = info->ai_addr->sa_family;
	info->ai_socktype = SOCK_STREAM;
	return info;
}

/* libcurl reads a numeric address itself, asks only for TCP, and tries each answer. */
int rushmore__getaddrinfo(const char *host, const char *port,
			  const struct addrinfo *hints,
			  struct addrinfo **result)
{
	in_port_t port_bytes = htons(port ? strtoul(port, NULL, 10) : 0);
	FILE *hosts = fopen("/etc/hosts", "re");
	struct addrinfo **last = result;
	char *line = NULL;
	size_t room = 0;

	(void)hints;
	*result = NULL;
	if (!hosts)
		return EAI_NONAME;
	while (getline(&line, &room, hosts) > 0) {
		const char *number = address_on(line, host);

		if (number && (*last = new_answer(number, port_bytes)))
			last = &(*last)->ai_next;
	}
	free(line);
	fclose(hosts);
	return *result ? 0 : EAI_NONAME;
}

void rushmore__freeaddrinfo(struct addrinfo *result)
{
	while (result) {
		struct addrinfo *next = result->ai_next;

		free(result);
		result = next;
	}
}
