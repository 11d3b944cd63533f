// SPDX-License-Identifier: GPL-2.0
/* Brings up the bus's controller, as a platform device, and then what is on it. */
#include <linux/clk.h>
#include <linux/platform_device.h>

#include "parts.h"

#define BUS_CLOCK_HZ 66000000

extern initcall_t __start_shim_initcalls[], __stop_shim_initcalls[];

static struct platform_driver *bus_driver;
static struct shim_property bus_properties[2] = { { "clock-frequency" } };
static struct shim_node bus_node = { .properties = bus_properties };
static struct platform_device controller = { .name = "bus",
					     .dev.of_node = &bus_node.node };

int __platform_driver_register(struct platform_driver *driver,
			       struct module *owner)
{
	if (shim_match(&bus_node, &driver->driver))
		bus_driver = driver;
	return 0;
}

int platform_get_irq(struct platform_device *device, unsigned int index)
{
	return index ? -ENXIO : SHIM_BUS_IRQ;
}

void __iomem *
devm_platform_get_and_ioremap_resource(struct platform_device *device,
				       unsigned int index,
				       struct resource **resource)
{
	static struct resource registers =
		DEFINE_RES_MEM(RM_MODULE_REGISTERS(0), PAGE_SIZE);

	if (resource)
		*resource = &registers;
	return index ? IOMEM_ERR_PTR(-EINVAL) : IOMEM(RM_MODULE_REGISTERS(0));
}

/* The firmware keeps the controller's clock running, at one rate. To Linux, NULL is such a clock. */
struct clk *devm_clk_get_enabled(struct device *device, const char *id)
{
	return NULL;
}

unsigned long clk_get_rate(struct clk *clock)
{
	return BUS_CLOCK_HZ;
}

int clk_notifier_register(struct clk *clock, struct notifier_block *notifier)
{
	return 0;
}

static int probe_bus(void)
{
	bus_node.compatible = shim_bus.compatible;
	bus_properties[0].value = shim_bus.hz;
	for (initcall_t *call = __start_shim_initcalls;
	     call < __stop_shim_initcalls; call++)
		(*call)();
	return bus_driver ? bus_driver->probe(&controller) : -ENODEV;
}

int shim_probe(void)
{
	static size_t done;

	shim_update_jiffies();
	while (!done || shim_devices[done - 1].compatible) {
		const size_t mark = shim_heap_mark();
		const int error =
			done ? shim_probe_client(&shim_devices[done - 1]) :
			       probe_bus();

		if (error) {
			shim_heap_rewind(mark);
			return error;
		}
		done++;
	}
	return 0;
}
