// SPDX-License-Identifier: BSD-2-Clause
/* Debian 12's Orthanc has no setting for its address. Preloaded, this keeps it on loopback. */
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind_loopback(int socket, const struct sockaddr *address,
		  socklen_t size) __asm__("bind");

int bind_loopback(int socket, const struct sockaddr *address, socklen_t size)
{
	struct sockaddr_in local;

	if (address->sa_family == AF_INET) {
		local = *(const struct sockaddr_in *)address;
		local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
		address = (const struct sockaddr *)&local;
	}
	return (int)syscall(SYS_bind, socket, address, size);
}
