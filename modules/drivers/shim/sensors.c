// SPDX-License-Identifier: GPL-2.0
/* The hwmon core, and the entry points by which an app reads a sensor. */
#include <linux/hwmon.h>

#include "parts.h"

#define MOST_SENSORS 8

static struct sensor {
	struct device device;
	const struct hwmon_chip_info *chip;
} sensors[MOST_SENSORS];
static size_t count;

struct device *
devm_hwmon_device_register_with_info(struct device *parent, const char *name,
				     void *data,
				     const struct hwmon_chip_info *chip,
				     const struct attribute_group **groups)
{
	if (count == MOST_SENSORS)
		return ERR_PTR(-ENOSPC);
	sensors[count] =
		(struct sensor){ { .parent = parent, .driver_data = data },
				 chip };
	return &sensors[count++].device;
}

/* A driver indexes by the channel unchecked, since sysfs offers only those that it listed. */
static bool offers(const struct sensor *sensor, u32 type, u32 attribute,
		   u32 channel)
{
	const struct hwmon_ops *operations = sensor->chip->ops;

	for (const struct hwmon_channel_info *const *info = sensor->chip->info;
	     *info; info++)
		for (u32 n = 0; (*info)->type == type && (*info)->config[n];
		     n++)
			if (n == channel && attribute < 32 &&
			    (*info)->config[n] & BIT(attribute))
				return operations->is_visible(
					       sensor->device.driver_data, type,
					       attribute, (int)channel) &
				       0444;
	return false;
}

/* With a buffer the value goes there, where Linux cannot read it. */
static enum rushmore_status read_sensor(struct rm_invocation *call, u32 type,
					u32 attribute)
{
	const u32 number = call->words[0], channel = call->words[1];
	long value;

	if (call->buffer_count && call->buffers[0].size != sizeof(value))
		return RUSHMORE_E_BAD_ARGUMENT;
	if (shim_probe() || number >= count ||
	    !offers(&sensors[number], type, attribute, channel) ||
	    sensors[number].chip->ops->read(&sensors[number].device, type,
					    attribute, (int)channel, &value))
		return RUSHMORE_E_DRIVER;
	memcpy(call->buffer_count ? call->buffers[0].bytes : &call->value,
	       &value, sizeof(value));
	return RUSHMORE_OK;
}

/* Words: the sensor, in the order of SHIM_DEVICES; its channel. In thousandths of a degree. */
RM_ENTRY(temperature)
{
	return read_sensor(call, hwmon_temp, hwmon_temp_input);
}

/* The same, and then a type and an attribute of linux/hwmon.h. */
RM_ENTRY(read)
{
	return read_sensor(call, call->words[2], call->words[3]);
}
