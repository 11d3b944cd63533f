/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the shim know of each other. */
#ifndef SHIM_PARTS_H
#define SHIM_PARTS_H

#include <linux/i2c.h>
#include <linux/of.h>
#include <rushmore/driver.h>

enum {
	SHIM_BUS_IRQ = 1,
	SHIM_PIN_IRQ
};

/* What each device's of_node is part of. */
struct shim_node {
	struct device_node node;
	const char *compatible;
	const struct shim_property *properties;
	const void *match_data;
};

/* probe.c. Probes what has not yet been, and returns 0 or the first error. */
int shim_probe(void);
/* i2c.c */
int shim_probe_client(const struct shim_device *device);
/* properties.c. If the driver knows the node, that gets its match data. */
bool shim_match(struct shim_node *node, const struct device_driver *driver);
/* memory.c. Nothing is freed, but for all that a probe took before it failed. */
size_t shim_heap_mark(void);
void shim_heap_rewind(size_t mark);
/* interrupts.c. The first says whether a handler had something to do. */
bool shim_run_handler(unsigned int irq);
void shim_watch_pin(unsigned int pin);
bool shim_take_pin_edge(void);
/* time.c */
void shim_update_jiffies(void);

#endif
