// SPDX-License-Identifier: BSD-2-Clause
/*
 * The resolver that our libcurl is linked to. glibc's can load code, which
 * would end the app's attestation, so a name must be in /etc/hosts.
 */
#include <arpa/inet.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

struct answer {
	struct addrinfo info;
	struct sockaddr_in address;
};

static bool line_names(char *line, const char *host, struct in_addr *address)
{
	const char *number, *name;
	char *rest;

	line[strcspn(line, "#")] = '\0';
	number = strtok_r(line, BLANKS, &rest);
	while (number && (name = strtok_r(NULL, BLANKS, &rest)))
		if (!strcasecmp(name, host))
			return inet_pton(AF_INET, number, address) == 1;
	return false;
}

static bool find_in_hosts(const char *host, struct in_addr *address)
{
	FILE *hosts = fopen("/etc/hosts", "re");
	char *line = NULL;
	size_t room = 0;
	bool found = false;

	if (!hosts)
		return false;
	while (!found && getline(&line, &room, hosts) > 0)
		found = line_names(line, host, address);
	free(line);
	fclose(hosts);
	return found;
}

/* libcurl reads a numeric address itself, and asks only for TCP. */
int rushmore__getaddrinfo(const char *host, const char *port,
			  const struct addrinfo *hints,
			  struct addrinfo **result)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	struct answer *answer;

	(void)hints;
	if (!find_in_hosts(host, &address.sin_addr))
		return EAI_NONAME;
	if (port)
		address.sin_port = htons((uint16_t)strtoul(port, NULL, 10));
	answer = malloc(sizeof(*answer));
	if (!answer)
		return EAI_MEMORY;
	*answer = (struct answer){
		.info = { .ai_family = AF_INET,
			  .ai_socktype = SOCK_STREAM,
			  .ai_addrlen = sizeof(address),
			  .ai_addr = (struct sockaddr *)&answer->address },
		.address = address,
	};
	*result = &answer->info;
	return 0;
}

void rushmore__freeaddrinfo(struct addrinfo *result)
{
	free(result);
}
