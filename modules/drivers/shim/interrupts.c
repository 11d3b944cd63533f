// SPDX-License-Identifier: GPL-2.0
/*
 * The controller's handler is polled while its driver waits, and says itself whether there
 * was anything to do. A pin's edge is latched by its GPIO bank.
 */
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/irq.h>

#include "parts.h"

#define BANK(offset) IOMEM(RM_MODULE_REGISTERS(1) + (offset))
#define GPIO_TRIGGERS \
	0x0c /* of pins 0 to 15, which raise the secure interrupt */
#define GPIO_FALLING 3U
#define GPIO_ENABLED 0x14
#define GPIO_LATCHED 0x18

static struct handler {
	irq_handler_t first, thread;
	void *cookie;
} handlers[SHIM_PIN_IRQ + 1];

int request_threaded_irq(unsigned int irq, irq_handler_t first,
			 irq_handler_t thread, unsigned long flags,
			 const char *name, void *cookie)
{
	if (irq != SHIM_BUS_IRQ && irq != SHIM_PIN_IRQ)
		return -EINVAL;
	handlers[irq] = (struct handler){ first, thread, cookie };
	return 0;
}

int devm_request_threaded_irq(struct device *device, unsigned int irq,
			      irq_handler_t first, irq_handler_t thread,
			      unsigned long flags, const char *name,
			      void *cookie)
{
	return request_threaded_irq(irq, first, thread, flags, name, cookie);
}

/* So the driver picks its own trigger. */
struct irq_data *irq_get_irq_data(unsigned int irq)
{
	return NULL;
}

bool shim_run_handler(unsigned int irq)
{
	const struct handler *it = &handlers[irq];
	irqreturn_t result =
		it->first ? it->first((int)irq, it->cookie) : IRQ_WAKE_THREAD;

	if (result == IRQ_WAKE_THREAD)
		result = it->thread ? it->thread((int)irq, it->cookie) :
				      IRQ_NONE;
	return result != IRQ_NONE;
}

void shim_watch_pin(unsigned int pin)
{
	writel(GPIO_FALLING << 2 * pin, BANK(GPIO_TRIGGERS));
	writel(~0U, BANK(GPIO_LATCHED));
	writel(BIT(pin), BANK(GPIO_ENABLED));
}

bool shim_take_pin_edge(void)
{
	const u32 latched =
		readl(BANK(GPIO_LATCHED)) & readl(BANK(GPIO_ENABLED));

	writel(latched, BANK(GPIO_LATCHED));
	return latched;
}
