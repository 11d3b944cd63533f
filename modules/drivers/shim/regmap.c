// SPDX-License-Identifier: GPL-2.0
/* Register maps on I2C, with addresses of 8 bits and values of 8 or 16. Nothing is cached. */
#include <linux/regmap.h>
#include <linux/slab.h>

#include "parts.h"

struct regmap {
	struct i2c_client *client;
	const struct regmap_config *config;
};

struct regmap *__regmap_init_i2c(struct i2c_client *client,
				 const struct regmap_config *config,
				 struct lock_class_key *key, const char *name)
{
	struct regmap *map;

	if (config->reg_bits != 8 ||
	    (config->val_bits != 8 && config->val_bits != 16) ||
	    config->reg_read || config->reg_write)
		return ERR_PTR(-EOPNOTSUPP);
	map = kzalloc(sizeof(*map), GFP_KERNEL);
	if (!map)
		return ERR_PTR(-ENOMEM);
	*map = (struct regmap){ client, config };
	return map;
}

struct regmap *__devm_regmap_init_i2c(struct i2c_client *client,
				      const struct regmap_config *config,
				      struct lock_class_key *key,
				      const char *name)
{
	return __regmap_init_i2c(client, config, key, name);
}

void regmap_exit(struct regmap *map)
{
}

static int transfer(const struct regmap *map, struct i2c_msg *messages,
		    int count)
{
	const int done = i2c_transfer(map->client->adapter, messages, count);

	return done == count ? 0 : done < 0 ? done : -EIO;
}

static int read_bytes(const struct regmap *map, u8 first, void *bytes,
		      size_t size)
{
	struct i2c_msg messages[] = { { map->client->addr, 0, 1, &first },
				      { map->client->addr, I2C_M_RD, size,
					bytes } };

	if (map->config->read)
		return map->config->read(&map->client->dev, &first, 1, bytes,
					 size);
	return transfer(map, messages, 2);
}

/* Between the bus's order of bytes and ours, either way. */
static u16 reorder(const struct regmap *map, u16 value)
{
	return map->config->val_bits == 8 || map->config->val_format_endian ==
						     REGMAP_ENDIAN_LITTLE ?
		       value :
		       swab16(value);
}

int regmap_read(struct regmap *map, unsigned int address, unsigned int *value)
{
	u16 raw = 0;
	const int error =
		read_bytes(map, address, &raw, map->config->val_bits / 8);

	if (!error)
		*value = reorder(map, raw);
	return error;
}

int regmap_bulk_read(struct regmap *map, unsigned int first, void *values,
		     size_t count)
{
	if (map->config->val_bits != 8 || map->config->use_single_read)
		return -EOPNOTSUPP;
	return read_bytes(map, first, values, count);
}

int regmap_write(struct regmap *map, unsigned int address, unsigned int value)
{
	const u16 raw = reorder(map, value);
	u8 bytes[] = { address, raw, raw >> 8 };
	struct i2c_msg message = { map->client->addr, 0,
				   1 + map->config->val_bits / 8, bytes };

	if (map->config->write)
		return map->config->write(&map->client->dev, bytes,
					  message.len);
	return transfer(map, &message, 1);
}
