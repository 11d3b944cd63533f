// SPDX-License-Identifier: GPL-2.0
/*
 * Drivers refer to these, on paths that nothing takes here. One that is called all the
 * same ends the instance. They have no prototypes, and so this includes none.
 */
static __used void unreached(void)
{
	__builtin_trap();
}

#define UNREACHED(name) \
	extern void name(void) __attribute__((weak, alias("unreached")))

/* Removing a device or a driver */
UNREACHED(clk_notifier_unregister);
UNREACHED(free_irq);
UNREACHED(i2c_del_adapter);
UNREACHED(i2c_del_driver);
UNREACHED(platform_driver_unregister);
UNREACHED(hrtimer_cancel);

/* DMA, which a driver never gets */
UNREACHED(complete);
UNREACHED(dma_map_page_attrs);
UNREACHED(dma_unmap_page_attrs);
UNREACHED(is_vmalloc_addr);
UNREACHED(mem_map);
UNREACHED(sg_init_table);
UNREACHED(wait_for_completion_timeout);

/* A controller as a slave, or with interrupts off */
UNREACHED(clk_disable);
UNREACHED(clk_enable);
UNREACHED(hrtimer_forward);
UNREACHED(hrtimer_start_range_ns);
UNREACHED(hrtimer_try_to_cancel);
UNREACHED(i2c_slave_event);

/* sysfs, and a sensor's alarm */
UNREACHED(hwmon_notify_event);
UNREACHED(kstrtouint);
