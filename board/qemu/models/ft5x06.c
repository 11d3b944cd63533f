// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * It pulses its interrupt for each frame, and makes 60 a second while it is touched. A
 * real one overwrites a frame that was not read. This one keeps them for a while, since
 * the host can stall a core for longer than a tap lasts.
 */
#include "qemu/osdep.h"
#include "hw/i2c/i2c.h"
#include "hw/irq.h"
#include "qapi/error.h"
#include "qemu/timer.h"
#include "ui/input.h"
#include "clocks.h"
#include "ft5x06.h"

#define ADDRESS 0x38
#define WIDTH 1280
#define HEIGHT 800
#define CONTACTS 5
#define FRAME_MS 16
#define FRAMES_KEPT 32
#define KEPT_MS 2000

#define REG_COUNT 0x02
#define REG_POINTS 0x03
#define POINT_SIZE 6
#define REG_FIRMWARE 0xa6
#define REG_VENDOR 0xa8
enum {
	PUT_DOWN,
	LIFT_UP,
	CONTACT
};

#define SCL_MUX 0x23c /* GPIO_5 */
#define SDA_MUX 0x248 /* GPIO_16 */
#define MUX_I2C3 6
#define MUX_GPIO 5

/* The interrupt's wire reaches both of these. */
static const struct {
	unsigned mux, bank, pin;
} interrupt_pads[] = { { 0x228, 1, 9 }, { 0x2e4, 6, 11 } };

#define TYPE_FT5X06 "ft5x06"
OBJECT_DECLARE_SIMPLE_TYPE(Ft5x06, FT5X06)

typedef struct {
	int64_t made_ms;
	uint8_t count, points[CONTACTS][POINT_SIZE];
} Frame;

struct Ft5x06 {
	I2CSlave parent_obj;
	FslIMX6State *soc;
	const Imx6Iomuxc *iomuxc;
	QEMUTimer *timer;

	struct {
		bool is_down, was_down;
		uint16_t at[INPUT_AXIS__MAX];
	} contacts[CONTACTS];
	Frame frames[FRAMES_KEPT];
	unsigned frames_read, frames_made;

	uint8_t regs[256], pointer;
	bool expects_pointer;
};

static bool has_function(const Ft5x06 *s, unsigned mux, unsigned function)
{
	return (s->iomuxc->regs[mux / 4] & 7) == function;
}

static void set_interrupt(Ft5x06 *s, int level)
{
	for (size_t i = 0; i < ARRAY_SIZE(interrupt_pads); i++)
		if (has_function(s, interrupt_pads[i].mux, MUX_GPIO))
			qemu_set_irq(
				qdev_get_gpio_in(
					DEVICE(&s->soc->gpio[interrupt_pads[i]
								     .bank -
							     1]),
					interrupt_pads[i].pin),
				level);
}

static void make_frame(Ft5x06 *s, int64_t now)
{
	Frame frame = { .made_ms = now };
	unsigned listed = 0;

	memset(frame.points, 0xff, sizeof(frame.points));
	for (unsigned id = 0; id < CONTACTS; id++) {
		const bool is_down = s->contacts[id].is_down,
			   was_down = s->contacts[id].was_down;
		const unsigned event = !is_down ? LIFT_UP :
				       was_down ? CONTACT :
						  PUT_DOWN;

		if (!is_down && !was_down)
			continue;
		stw_be_p(frame.points[listed],
			 event << 14 | s->contacts[id].at[INPUT_AXIS_X]);
		stw_be_p(frame.points[listed++] + 2,
			 id << 12 | s->contacts[id].at[INPUT_AXIS_Y]);
		frame.count += is_down;
		s->contacts[id].was_down = is_down;
	}
	if (!listed)
		return;
	s->frames_read += s->frames_made - s->frames_read == FRAMES_KEPT;
	s->frames[s->frames_made++ % FRAMES_KEPT] = frame;
}

static void scan(void *opaque)
{
	Ft5x06 *s = opaque;
	const int64_t now = qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL);

	while (s->frames_read != s->frames_made &&
	       s->frames[s->frames_read % FRAMES_KEPT].made_ms + KEPT_MS < now)
		s->frames_read++;
	if (s->frames_read == s->frames_made)
		make_frame(s, now);
	if (s->frames_read == s->frames_made)
		return;
	/* QEMU's GPIO starts out with each input low. */
	set_interrupt(s, 1);
	set_interrupt(s, 0);
	set_interrupt(s, 1);
	timer_mod(s->timer, now + FRAME_MS);
}

static void move(Ft5x06 *s, unsigned id, InputAxis axis, int64_t value)
{
	s->contacts[id].at[axis] = MIN(MAX(value, 0), INPUT_EVENT_ABS_MAX) *
				   (axis == INPUT_AXIS_X ? WIDTH : HEIGHT) /
				   (INPUT_EVENT_ABS_MAX + 1);
}

/* A pointer, such as the browser's, is one finger. Its right button is three. */
static void input_event(DeviceState *dev, QemuConsole *source,
			InputEvent *event)
{
	Ft5x06 *s = FT5X06(dev);

	if (event->type == INPUT_EVENT_KIND_ABS) {
		for (unsigned id = 0; id < 3; id++)
			move(s, id, event->u.abs.data->axis,
			     event->u.abs.data->value);
	} else if (event->type == INPUT_EVENT_KIND_BTN) {
		const InputBtnEvent *button = event->u.btn.data;
		const unsigned fingers =
			button->button == INPUT_BUTTON_RIGHT ?
				3 :
				button->button == INPUT_BUTTON_LEFT;

		for (unsigned id = 0; id < fingers; id++)
			s->contacts[id].is_down = button->down;
	} else if ((uint64_t)event->u.mtt.data->slot < CONTACTS) {
		const InputMultiTouchEvent *touch = event->u.mtt.data;

		if (touch->type == INPUT_MULTI_TOUCH_TYPE_DATA)
			move(s, touch->slot, touch->axis, touch->value);
		else
			s->contacts[touch->slot].is_down =
				touch->type <= INPUT_MULTI_TOUCH_TYPE_UPDATE;
	}
}

static void input_sync(DeviceState *dev)
{
	Ft5x06 *s = FT5X06(dev);

	make_frame(s, qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL));
	scan(s);
}

static const QemuInputHandler input_handler = {
	.name = "FT5x06 touch screen",
	.mask = INPUT_EVENT_MASK_BTN | INPUT_EVENT_MASK_ABS |
		INPUT_EVENT_MASK_MTT,
	.event = input_event,
	.sync = input_sync,
};

static void latch_frame(Ft5x06 *s)
{
	const Frame *frame = &s->frames[s->frames_read % FRAMES_KEPT];

	if (s->frames_read == s->frames_made)
		return;
	s->frames_read++;
	s->regs[REG_COUNT] = frame->count;
	memcpy(s->regs + REG_POINTS, frame->points, sizeof(frame->points));
}

static int bus_event(I2CSlave *slave, enum i2c_event event)
{
	Ft5x06 *s = FT5X06(slave);

	if (!has_function(s, SCL_MUX, MUX_I2C3) ||
	    !has_function(s, SDA_MUX, MUX_I2C3) ||
	    !clocks_i2c3_runs(&s->soc->ccm))
		return -1;
	s->expects_pointer = event == I2C_START_SEND;
	if (event == I2C_START_RECV && s->pointer <= REG_POINTS)
		latch_frame(s);
	return 0;
}

static int bus_send(I2CSlave *slave, uint8_t byte)
{
	Ft5x06 *s = FT5X06(slave);

	if (s->expects_pointer)
		s->pointer = byte;
	else
		s->regs[s->pointer++] = byte;
	s->expects_pointer = false;
	return 0;
}

static uint8_t bus_receive(I2CSlave *slave)
{
	Ft5x06 *s = FT5X06(slave);

	return s->regs[s->pointer++];
}

static void ft5x06_class_init(ObjectClass *oc, void *data)
{
	I2CSlaveClass *slave = I2C_SLAVE_CLASS(oc);

	DEVICE_CLASS(oc)->user_creatable = false;
	slave->event = bus_event;
	slave->send = bus_send;
	slave->recv = bus_receive;
}

static const TypeInfo ft5x06_types[] = { {
	.name = TYPE_FT5X06,
	.parent = TYPE_I2C_SLAVE,
	.instance_size = sizeof(Ft5x06),
	.class_init = ft5x06_class_init,
} };

DEFINE_TYPES(ft5x06_types)

void ft5x06_attach(FslIMX6State *soc, const Imx6Iomuxc *iomuxc)
{
	Ft5x06 *s = FT5X06(
		i2c_slave_create_simple(soc->i2c[2].bus, TYPE_FT5X06, ADDRESS));

	s->soc = soc;
	s->iomuxc = iomuxc;
	s->timer = timer_new_ms(QEMU_CLOCK_VIRTUAL, scan, s);
	memset(s->regs + REG_POINTS, 0xff, CONTACTS * POINT_SIZE);
	s->regs[REG_FIRMWARE] = 0x10;
	s->regs[REG_VENDOR] = 0x79;
	qemu_input_handler_register(DEVICE(s), &input_handler);
}
