// SPDX-License-Identifier: GPL-2.0-or-later
/* The Ethernet controller fills in checksums for IPv6 too, and Linux relies on it. */
#include "qemu/osdep.h"
#include "net/checksum.h"
#include "net/eth.h"
#include "hooks.h"

#define NEXT_HEADER 6
#define ADDRESSES 8
#define HEADER_SIZE 40
#define TCP_CHECKSUM 16
#define UDP_CHECKSUM 6

void imx6_hook_enet_checksum(uint8_t *frame, size_t size)
{
	uint8_t *header = frame + ETH_HLEN, *payload = header + HEADER_SIZE;
	size_t length, field;
	uint32_t sum;

	if (size < ETH_HLEN + HEADER_SIZE ||
	    lduw_be_p(header - 2) != ETH_P_IPV6 ||
	    (header[NEXT_HEADER] != IP_PROTO_TCP &&
	     header[NEXT_HEADER] != IP_PROTO_UDP))
		return;
	length = lduw_be_p(header + 4);
	field = header[NEXT_HEADER] == IP_PROTO_TCP ? TCP_CHECKSUM :
						      UDP_CHECKSUM;
	if (length > size - ETH_HLEN - HEADER_SIZE || length < field + 2)
		return;

	/* The two addresses end the header, so one sum covers them and the payload. */
	stw_be_p(payload + field, 0);
	sum = net_checksum_add(HEADER_SIZE - ADDRESSES + length,
			       header + ADDRESSES);
	stw_be_p(payload + field, net_checksum_finish_nozero(
					  sum + length + header[NEXT_HEADER]));
}
