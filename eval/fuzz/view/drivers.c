// SPDX-License-Identifier: BSD-2-Clause
/* Linux's drivers for the TEE, which carries requests, and for the pointer. */
#include <linux/input-event-codes.h>
#include <linux/tee.h>

#include "model.h"

#define AXIS_QUERY(code) _IOR('E', 0x40 + (code), int32_t[6])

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
static unsigned int events_left, events_read;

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
	if (_IOC_TYPE(args[1]) == TEE_IOC_MAGIC)
		return control_tee(device, args);
	if (device->kind != POINTER ||
	    (args[1] != AXIS_QUERY(ABS_X) && args[1] != AXIS_QUERY(ABS_Y)))
		return -ENOTTY;
	PUT(args[2], 0, 0,
	    args[1] == AXIS_QUERY(ABS_X) ? RM_PANEL_WIDTH - 1 :
					   RM_PANEL_HEIGHT - 1,
	    0, 0, 0);
	kernel_spoil(args[2], 12);
	return 0;
}

void drivers_move_pointer(void)
{
	events_left = 8;
}

/* Each report is a place and the button's state. */
int32_t drivers_read_pointer(uint32_t to, uint32_t size)
{
	static const uint32_t script[] = { EV_ABS | ABS_X << 16,
					   EV_ABS | ABS_Y << 16,
					   EV_KEY | BTN_LEFT << 16,
					   EV_SYN | SYN_REPORT << 16 };
	const uint32_t event = script[events_read % FUZZ_COUNT(script)];

	if (size < 16)
		return -EINVAL;
	if (!events_left)
		return -EAGAIN;
	events_left--;
	events_read++;
	PUT(to, 1, 2, ONE_IN(32) ? EV_SYN | SYN_DROPPED << 16 : event,
	    (uint16_t)event == EV_KEY ? !ONE_IN(3) : 8 + fuzz_byte(step) % 48);
	kernel_spoil(to, 16);
	return 16;
}
