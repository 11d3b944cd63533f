// SPDX-License-Identifier: BSD-2-Clause
/* Linux's driver for the TEE, which carries requests, and the monitor's touches. */
#include <abi/touch.h>
#include <linux/tee.h>

#include "model.h"

struct invocation {
	uint32_t command, session, cancel, result, origin, count;
	struct tee_ioctl_param params[3];
};

struct parcel {
	union rm_wire_message message;
	uint32_t size;
	uint8_t payload[RM_SEALED_STRIPE_SIZE];
};

static const struct place buffer = { "", ORDINARY, 0, NULL };
static uint32_t buffer_at;
static struct parcel held KEPT;
static bool is_holding;
static union rm_wire_message last_reply;
static unsigned int touches_left;
static struct rm_touch next;

void drivers_map(uint32_t descriptor, uint32_t address)
{
	if (files_at(descriptor) == &buffer)
		buffer_at = address;
}

void drivers_catch_up(void)
{
	if (is_holding && ONE_IN(2)) {
		is_holding = false;
		service_serve(&held.message, held.payload, held.size);
	}
}

static int32_t invoke(uint32_t at)
{
	static struct parcel parcel KEPT;
	struct invocation call;

	memory_get(&call, at, sizeof(call));
	if (!buffer_at || call.params[2].a != PAGE ||
	    call.params[2].b > sizeof(parcel.payload))
		return -EINVAL;
	kernel_spoil(buffer_at + ANY_OF(0, PAGE), sizeof(parcel.message));
	parcel.size = call.params[2].b;
	memory_get(&parcel.message, buffer_at, sizeof(parcel.message));
	memory_get(parcel.payload, buffer_at + PAGE, parcel.size);
	if (kernel_cheats(4)) {
		held = parcel;
		is_holding = true;
		memory_put(buffer_at, &last_reply, sizeof(last_reply));
		return ANY_OF(0, -EIO);
	}
	if (service_serve(&parcel.message, parcel.payload, parcel.size))
		last_reply = parcel.message;
	drivers_catch_up();
	memory_put(buffer_at, &parcel.message, sizeof(parcel.message));
	kernel_spoil(buffer_at, sizeof(parcel.message));
	return 0;
}

static int32_t control_tee(const struct place *device, const uint32_t *args)
{
	const bool requests_go_to_the_driver =
		device->kind == DRIVER || kernel_has_lied;

	RULE(requests_go_to_the_driver);
	if (args[1] == TEE_IOC_SHM_ALLOC)
		return files_open(&buffer);
	if (!is_bounce(peek(args[2])))
		return -EFAULT;
	return args[1] == TEE_IOC_INVOKE ? invoke(peek(args[2])) : 0;
}

int32_t drivers_control(const struct place *device, const uint32_t *args)
{
	return _IOC_TYPE(args[1]) == TEE_IOC_MAGIC ? control_tee(device, args) :
						     -ENOTTY;
}

void drivers_move_pointer(void)
{
	touches_left = 4;
}

void __wrap_rt_call_for_four(uint32_t keeps_it, void *results,
			     enum rm_shield_call call);

void __wrap_rt_call_for_four(uint32_t keeps_it, void *results,
			     enum rm_shield_call call)
{
	RULE(call == RM_SHIELD_TOUCH);
	if (!next.phase && touches_left && touches_left--)
		next = (struct rm_touch){ .x = 5 * fuzz_byte(step),
					  .y = 3 * fuzz_byte(step),
					  .phase = 1 + fuzz_byte(step) %
							       RM_TOUCH_CANCEL,
					  .finger = ONE_IN(3),
					  .steady_ms = !ONE_IN(4) };
	memcpy(results, &next, sizeof(next));
	if (!keeps_it)
		next = (struct rm_touch){ 0 };
}
