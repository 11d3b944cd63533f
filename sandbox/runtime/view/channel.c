// SPDX-License-Identifier: BSD-2-Clause
/*
 * The runtime's own requests, for a program that does not link the library. They
 * go the same way: MAC'd at the gate, and through Linux's TEE driver.
 */
#include <abi/pta.h>
#include <abi/wire.h>
#include <linux/tee.h>

#include "parts.h"

#define PAYLOAD_AT RT_PAGE
#define SHARED_SIZE RT_PAGE_UP(PAYLOAD_AT + (uint32_t)RM_SEALED_STRIPE_SIZE)
#define BODY offsetof(struct rm_wire_request, version)

#define BYTES_16(x) (((x) >> 8) & 0xff), ((x)&0xff)
#define UUID_BYTES(low, middle, high, ...)                      \
	BYTES_16((low) >> 16), BYTES_16(low), BYTES_16(middle), \
		BYTES_16(high), __VA_ARGS__

static struct link {
	uint32_t session, device, tee_session;
	uint32_t shared, shared_id;
} link;
/* A page that the gate can reach, as it cannot the runtime's own. */
static uint32_t message;
static uint64_t last_counter;

/* Sends the argument, and brings it back. */
static int32_t control(struct rt_thread *thread, uint32_t request,
		       void *argument, uint32_t size)
{
	const uint32_t theirs = thread->bounce + RT_SCRATCH;
	const struct tee_ioctl_buf_data outer = { theirs + sizeof(outer),
						  size };
	const uint32_t inner = (uint32_t)outer.buf_ptr;
	int32_t result;

	if (!rt_put(theirs, outer) || !rt_write(inner, argument, size))
		return -EFAULT;
	result = rt_host(ioctl, link.device, request,
			 request == TEE_IOC_SHM_ALLOC ? inner : theirs);
	return rt_read(argument, inner, size) ? result : -EFAULT;
}

static bool share_memory(struct rt_thread *thread)
{
	struct tee_ioctl_shm_alloc_data wanted = { .size = SHARED_SIZE };
	const int32_t descriptor =
		control(thread, TEE_IOC_SHM_ALLOC, &wanted, sizeof(wanted));
	const uint32_t start =
		rt_regions_can_change() ? rt_place(SHARED_SIZE, true) : 0;

	if (descriptor < 0)
		return false;
	rt_descriptor_opened(thread, (uint32_t)descriptor, RT_PLAIN);
	if (start && rt_host(mmap2, start, SHARED_SIZE, PROT_READ | PROT_WRITE,
			     MAP_SHARED | MAP_FIXED,
			     (uint32_t)descriptor) == (int32_t)start) {
		rt_set_region((struct rt_region){ start, start + SHARED_SIZE,
						  RT_SHARED,
						  PROT_READ | PROT_WRITE });
		link.shared = start;
		link.shared_id = (uint32_t)wanted.id;
	}
	rt_close_locked(thread, (uint32_t)descriptor);
	return link.shared;
}

/* Again, if the app has closed every descriptor. */
static bool connect(struct rt_thread *thread)
{
	static const char path[] = "/dev/tee0";
	struct tee_ioctl_open_session_arg opening = {
		.uuid = { RM_PTA_UUID_FIELDS(UUID_BYTES) },
	};
	int32_t device;

	if (link.shared && rt_descriptor_kind(link.device) == RT_HIDDEN)
		return true;
	if (link.shared)
		rt_unmap(link.shared, link.shared + SHARED_SIZE);
	link.shared = 0;
	if (!rt_put(thread->bounce + RT_SCRATCH, path))
		return false;
	device = rt_host(open, thread->bounce + RT_SCRATCH, O_RDWR | O_CLOEXEC);
	if (device < 0)
		return false;
	rt_descriptor_opened(thread, (uint32_t)device, RT_PLAIN);
	link.device = (uint32_t)rt_hide(thread, device, RT_HIDDEN);
	if (control(thread, TEE_IOC_OPEN_SESSION, &opening, sizeof(opening)) ||
	    opening.ret || !share_memory(thread)) {
		rt_close_hidden(thread, link.device, RT_HIDDEN);
		return false;
	}
	link.tee_session = opening.session;
	return true;
}

/* A forked child has no session, and the shared memory is still its parent's. */
enum rushmore_status rt_payload(struct rt_thread *thread, uint32_t *payload)
{
	const uint64_t answer =
		rt_call(RM_SHIELD_USE_GATE, RT_ARGS(RM_GATE_SESSION), 0);

	if ((uint32_t)answer != RM_GATE_OK)
		return RUSHMORE_E_NOT_ATTESTED;
	link.session = (uint32_t)(answer >> 32);
	if (!connect(thread))
		return RUSHMORE_E_NO_DEVICE;
	*payload = link.shared + PAYLOAD_AT;
	return RUSHMORE_OK;
}

static bool use_gate(uint32_t operation, uint32_t size)
{
	return rt_monitor(RM_SHIELD_USE_GATE, operation, message + BODY, size,
			  message) == RM_GATE_OK;
}

static bool build(const struct rt_request *request)
{
	struct rm_wire_request built = {
		.version = RM_WIRE_RUNTIME,
		.args_size = (uint16_t)request->args_size,
		.session = link.session,
		.counter = ++last_counter,
		.service = RM_DEFAULT_SERVICE_UUID,
		.command = request->command,
	};

	memcpy(built.args, request->args, request->args_size);
	return rt_put(message, built) &&
	       use_gate(RM_GATE_MAC_REQUEST,
			RM_WIRE_REQUEST_BODY(request->args_size)) &&
	       rt_move(link.shared, message, sizeof(built));
}

static bool invoke(struct rt_thread *thread, uint32_t payload_size)
{
	/* As struct tee_ioctl_invoke_arg, with its parameters. */
	struct {
		uint32_t command, session, cancel, result, origin, count;
		struct tee_ioctl_param params[3];
	} call = {
		RM_PTA_REQUEST, link.tee_session, .count = 3,
		.params = {
			{ .attr = TEE_IOCTL_PARAM_ATTR_TYPE_VALUE_INOUT },
			{ TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INOUT, 0,
			  sizeof(union rm_wire_message), link.shared_id },
			{ TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INPUT, PAYLOAD_AT,
			  HAL_MAX(payload_size, 1U), link.shared_id },
		},
	};

	return !control(thread, TEE_IOC_INVOKE, &call, sizeof(call)) &&
	       !call.result;
}

static enum rushmore_status take_reply(const struct rt_request *request)
{
	struct rm_wire_reply reply;

	if (!rt_get(reply, link.shared) || reply.result_size > RM_MAX_RESULT ||
	    !rt_put(message, reply) ||
	    !use_gate(RM_GATE_VERIFY_REPLY,
		      RM_WIRE_REPLY_BODY(reply.result_size)) ||
	    reply.version != RM_WIRE_RUNTIME || reply.counter != last_counter)
		return RUSHMORE_E_BAD_REPLY;
	if (!reply.status)
		memcpy(request->result, reply.result, request->result_size);
	return reply.status;
}

enum rushmore_status rt_request(struct rt_thread *thread,
				const struct rt_request *request)
{
	uint32_t payload;
	const enum rushmore_status status = rt_payload(thread, &payload);

	if (status)
		return status;
	if (!message && !(message = rt_take_memory(RT_PAGE)))
		return RUSHMORE_E_NO_MEMORY;
	if (!build(request) || !invoke(thread, request->payload_size))
		return RUSHMORE_E_NO_DEVICE;
	return take_reply(request);
}
