// SPDX-License-Identifier: GPL-2.0
/* The I2C core, for one adapter. SMBus is Linux's own i2c-core-smbus.c, on top of this. */
#include <linux/slab.h>

#include "parts.h"

#define MOST_DRIVERS 8

enum system_states system_state = SYSTEM_RUNNING;

static struct i2c_adapter *bus;
static struct i2c_driver *drivers[MOST_DRIVERS];
static size_t driver_count;

static void lock_nothing(struct i2c_adapter *adapter, unsigned int flags)
{
}

int i2c_add_numbered_adapter(struct i2c_adapter *adapter)
{
	static const struct i2c_lock_operations locks = {
		.lock_bus = lock_nothing, .unlock_bus = lock_nothing
	};

	adapter->lock_ops = &locks;
	bus = adapter;
	return 0;
}

/* That takes the pads, which are the firmware's. */
int i2c_recover_bus(struct i2c_adapter *adapter)
{
	return -EBUSY;
}

int __i2c_transfer(struct i2c_adapter *adapter, struct i2c_msg *messages,
		   int count)
{
	return adapter->algo->master_xfer(adapter, messages, count);
}

int i2c_transfer(struct i2c_adapter *adapter, struct i2c_msg *messages,
		 int count)
{
	return __i2c_transfer(adapter, messages, count);
}

int i2c_register_driver(struct module *owner, struct i2c_driver *driver)
{
	if (driver_count == MOST_DRIVERS)
		return -ENOSPC;
	drivers[driver_count++] = driver;
	return 0;
}

/* Devices are matched only by their `compatible`. */
const struct i2c_device_id *
i2c_client_get_device_id(const struct i2c_client *client)
{
	return NULL;
}

const void *i2c_get_match_data(const struct i2c_client *client)
{
	return device_get_match_data(&client->dev);
}

int shim_probe_client(const struct shim_device *device)
{
	struct i2c_client *client = kzalloc(sizeof(*client), GFP_KERNEL);
	struct shim_node *node = kzalloc(sizeof(*node), GFP_KERNEL);

	if (!client || !node)
		return -ENOMEM;
	node->compatible = device->compatible;
	node->properties = device->properties;
	client->addr = device->address;
	client->adapter = bus;
	client->dev.of_node = &node->node;
	strscpy(client->name, device->compatible);
	if (device->has_interrupt) {
		client->irq = SHIM_PIN_IRQ;
		shim_watch_pin(device->pin);
	}
	for (size_t i = 0; i < driver_count; i++) {
		client->dev.driver = &drivers[i]->driver;
		if (shim_match(node, client->dev.driver))
			return drivers[i]->probe(client);
	}
	return -ENODEV;
}
