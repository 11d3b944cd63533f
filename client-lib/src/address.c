// SPDX-License-Identifier: BSD-2-Clause
/* From a URL to a connected socket, without the resolver's shared libraries. */
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include "http.h"

#define SCHEME "http://"
#define DEFAULT_PORT 80
#define HOSTS "/etc/hosts"
#define BLANKS " \t\r\n"
#define CONNECT_MS 20000

union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

bool rm_is_word(const char *text)
{
	for (; *text; text++)
		if (*text <= ' ' || *text > '~')
			return false;
	return true;
}

static bool parse_port(const char *text, uint16_t *port)
{
	unsigned long number;

	*port = DEFAULT_PORT;
	if (!*text)
		return true;
	if (*text++ != ':' || text[strspn(text, "0123456789")])
		return false;
	number = strtoul(text, NULL, 10);
	*port = (uint16_t)number;
	return number >= 1 && number <= UINT16_MAX;
}

static bool parse_authority(struct rm_url *url)
{
	bool bracketed = url->authority[0] == '[';
	const char *host = url->authority + bracketed;
	size_t length = strcspn(host, bracketed ? "]" : ":");

	memcpy(url->host, host, length);
	if (!length || strchr(host, '@') || (bracketed && !host[length]))
		return false;
	return parse_port(host + length + bracketed, &url->port);
}

enum rushmore_status rm_parse_url(struct rm_url *url, const char *text)
{
	const char *authority;
	size_t length;

	*url = (struct rm_url){ 0 };
	if (strncasecmp(text, SCHEME, strlen(SCHEME)) != 0)
		return rm_explain(RUSHMORE_E_BAD_URL,
				  "a URL must begin with " SCHEME);
	if (strlen(text) > RM_MAX_URL || !rm_is_word(text) ||
	    strpbrk(text, "?#"))
		return rm_explain(
			RUSHMORE_E_BAD_URL,
			"a URL is at most %d ASCII characters, with no space, ? or #",
			RM_MAX_URL);
	authority = text + strlen(SCHEME);
	length = strcspn(authority, "/");
	memcpy(url->authority, authority, length);
	url->path = authority + length;
	url->path_length = (int)strlen(url->path);
	while (url->path_length && url->path[url->path_length - 1] == '/')
		url->path_length--;
	if (!parse_authority(url))
		return rm_explain(RUSHMORE_E_BAD_URL,
				  "'%s' is not HOST or HOST:PORT",
				  url->authority);
	return RUSHMORE_OK;
}

static bool parse_address(const char *text, uint16_t port,
			  union address *address)
{
	*address = (union address){ .v4 = { .sin_family = AF_INET,
					    .sin_port = htons(port) } };
	if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1)
		return true;
	address->v6 = (struct sockaddr_in6){ .sin6_family = AF_INET6,
					     .sin6_port = htons(port) };
	return inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1;
}

static bool read_host_line(char *line, const struct rm_url *url,
			   union address *address)
{
	const char *number, *name;
	char *rest;

	line[strcspn(line, "#")] = '\0';
	number = strtok_r(line, BLANKS, &rest);
	while (number && (name = strtok_r(NULL, BLANKS, &rest)))
		if (!strcasecmp(name, url->host))
			return parse_address(number, url->port, address);
	return false;
}

static bool find_in_hosts(const struct rm_url *url, union address *address)
{
	FILE *hosts = fopen(HOSTS, "re");
	char *line = NULL;
	size_t room = 0;
	bool found = false;

	if (!hosts)
		return false;
	while (!found && getline(&line, &room, hosts) > 0)
		found = read_host_line(line, url, address);
	free(line);
	fclose(hosts);
	return found;
}

/* Returns 0 or an errno. */
static int connect_to(int fd, const union address *address)
{
	struct pollfd wait = { .fd = fd, .events = POLLOUT };
	socklen_t size = sizeof(int);
	int error, ready;

	if (!connect(fd, &address->any, sizeof(*address)))
		return 0;
	if (errno != EINPROGRESS)
		return errno;
	do
		ready = poll(&wait, 1, CONNECT_MS);
	while (ready < 0 && errno == EINTR);
	if (!ready)
		return ETIMEDOUT;
	if (ready < 0 || getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size))
		return errno;
	return error;
}

enum rushmore_status rm_connect(const struct rm_url *url, int *socket_out)
{
	union address address;
	int fd, error;

	if (!parse_address(url->host, url->port, &address) &&
	    !find_in_hosts(url, &address))
		return rm_explain(RUSHMORE_E_BAD_URL,
				  "%s is not an address or a name in " HOSTS
				  "; an attested app cannot use DNS",
				  url->host);
	fd = socket(address.any.sa_family,
		    SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	error = fd < 0 ? errno : connect_to(fd, &address);
	if (!error) {
		*socket_out = fd;
		return RUSHMORE_OK;
	}
	if (fd >= 0)
		close(fd);
	return rm_explain(RUSHMORE_E_NETWORK, "%s: %s", url->authority,
			  strerror(error));
}
