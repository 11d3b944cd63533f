// SPDX-License-Identifier: GPL-2.0-or-later
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "denials.h"

static const char *const unit_names[UNIT_COUNT] = {
	[UNIT_TZASC] = "tzasc",
	[UNIT_CSU] = "csu",
	[UNIT_SCU] = "scu",
	[UNIT_CAAM] = "caam",
};
static const char *const origin_names[] = { "cpu", "dma" };
static const char *const direction_names[] = { "read", "write" };

/* By unit, origin and direction. The big QEMU lock guards them. */
static uint64_t counts[UNIT_COUNT][2][2];

static void publish_counter(Object *obj, DenyingUnit unit, bool dma, bool write)
{
	g_autofree char *name =
		g_strdup_printf("%s-%s-%ss", unit_names[unit],
				origin_names[dma], direction_names[write]);

	object_property_add_uint64_ptr(obj, name, &counts[unit][dma][write],
				       OBJ_PROP_FLAG_READ);
}

void denials_publish(Object *parent)
{
	Object *obj = object_property_add_new_container(parent, "denials");

	for (DenyingUnit unit = 0; unit < UNIT_COUNT; unit++) {
		for (int dma = 0; dma < 2; dma++) {
			publish_counter(obj, unit, dma, false);
			publish_counter(obj, unit, dma, true);
		}
	}
}

void denials_count(DenyingUnit unit, const BusAccess *access)
{
	counts[unit][access->dma][access->write]++;
	qemu_log_mask(LOG_GUEST_ERROR,
		      "%s: denied a %ssecure %s %s at 0x%08" HWADDR_PRIx "\n",
		      unit_names[unit], access->secure ? "" : "non-",
		      origin_names[access->dma], direction_names[access->write],
		      access->addr);
}
