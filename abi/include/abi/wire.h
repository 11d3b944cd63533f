/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Requests and replies, little-endian.
 *
 * mac = SipHash-2-4-128(session key, direction || body), where direction is
 * the 64-bit RM_MAC_REQUEST or RM_MAC_REPLY, and the body runs from `version`
 * to the last byte of the arguments or the result. With an unauthenticated
 * firmware the mac is zero, and the counter is only echoed.
 */
#ifndef ABI_WIRE_H
#define ABI_WIRE_H

#include <abi/gate.h>
#include <abi/rights.h>
#include <stddef.h>
#include <stdint.h>

#define RM_WIRE_VERSION 1
/* In place of that, from the shield's runtime, which has counters of its own. */
#define RM_WIRE_RUNTIME 0x8001
#define RM_MAX_ARGS 192
#define RM_MAX_RESULT 192

/*
 * Counters run from 1 to RM_WIRE_LAST_COUNTER. Each is accepted once, and only
 * while it is less than RM_WIRE_WINDOW below the highest one accepted.
 */
#define RM_WIRE_WINDOW 1024
#define RM_WIRE_LAST_COUNTER (UINT64_MAX - 1)

struct rm_wire_request {
	uint8_t mac[RM_MAC_SIZE];
	uint16_t version;
	uint16_t args_size;
	uint32_t session;
	uint64_t counter;
	uint8_t service[RM_UUID_SIZE];
	uint32_t command;
	uint32_t zero;
	uint8_t args[RM_MAX_ARGS];
};

struct rm_wire_reply {
	uint8_t mac[RM_MAC_SIZE];
	uint16_t version;
	uint16_t result_size;
	uint32_t session;
	uint64_t counter; /* the request's */
	uint32_t status;
	uint32_t zero;
	uint8_t result[RM_MAX_RESULT];
};

union rm_wire_message {
	struct rm_wire_request request;
	struct rm_wire_reply reply;
};

#define RM_WIRE_REQUEST_BODY(args_size) \
	(offsetof(struct rm_wire_request, args) - RM_MAC_SIZE + (args_size))
#define RM_WIRE_REPLY_BODY(result_size) \
	(offsetof(struct rm_wire_reply, result) - RM_MAC_SIZE + (result_size))

_Static_assert(RM_WIRE_REQUEST_BODY(0) == 40, "the request has no padding");
_Static_assert(RM_WIRE_REPLY_BODY(0) == 24, "the reply has no padding");

#endif
