// SPDX-License-Identifier: GPL-2.0
/* What a driver would learn from the device tree. Each property is one number. */
#include <linux/property.h>

#include "parts.h"

static const struct shim_node *node_of(const struct device_node *node)
{
	return container_of(node, struct shim_node, node);
}

static const struct shim_property *find(const struct device_node *node,
					const char *name)
{
	const struct shim_property *property =
		node ? node_of(node)->properties : NULL;

	for (; property && property->name; property++)
		if (!strcmp(property->name, name))
			return property;
	return NULL;
}

bool shim_match(struct shim_node *node, const struct device_driver *driver)
{
	for (const struct of_device_id *id = driver->of_match_table;
	     id && id->compatible[0]; id++) {
		if (!strcmp(id->compatible, node->compatible)) {
			node->match_data = id->data;
			return true;
		}
	}
	return false;
}

const void *device_get_match_data(const struct device *device)
{
	return node_of(device->of_node)->match_data;
}

const char *dev_driver_string(const struct device *device)
{
	return device->driver ? device->driver->name : "";
}

int of_property_read_variable_u32_array(const struct device_node *node,
					const char *name, u32 *values,
					size_t least, size_t most)
{
	const struct shim_property *property = find(node, name);

	if (!property)
		return -EINVAL;
	if (least > 1)
		return -EOVERFLOW;
	*values = property->value;
	return 1;
}

int device_property_read_u32_array(const struct device *device,
				   const char *name, u32 *values, size_t count)
{
	return of_property_read_u32_array(device->of_node, name, values, count);
}

bool device_property_present(const struct device *device, const char *name)
{
	return find(device->of_node, name);
}
