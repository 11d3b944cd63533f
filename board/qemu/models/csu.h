/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Central Security Unit: who may reach each slave, and each master's world. */
#ifndef HW_RUSHMORE_CSU_H
#define HW_RUSHMORE_CSU_H

#include "hw/sysbus.h"
#include "access.h"

#define TYPE_IMX6_CSU "imx6-csu"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Csu, IMX6_CSU)

#define CSU_CSL_REGISTERS 40
#define CSL_LOW(n) (2 * (n))
#define CSL_HIGH(n) (2 * (n) + 1)
#define CSL_OCRAM CSL_LOW(26)
/* Not a field: the CSU's own registers are always for the secure kernel. */
#define CSL_SELF (2 * CSU_CSL_REGISTERS)

/* A master's bit in CSU_SA. */
typedef enum CsuMaster {
	CSU_MASTER_MEDIA = 6, /* IPUs, VPU, GPUs and VDOA */
	CSU_MASTER_USB = 8,
	CSU_MASTER_ENET = 16,
	CSU_MASTER_USDHC1 = 20, /* and every second bit for the next three */
} CsuMaster;

typedef struct CsuSlave {
	const char *name;
	hwaddr base;
	hwaddr size;
	unsigned field;
} CsuSlave;

extern const CsuSlave csu_slaves[];
extern const size_t csu_slave_count;

struct Imx6Csu {
	SysBusDevice parent_obj;
	MemoryRegion mmio;
	Notifier *rights_changed;

	uint32_t csl[CSU_CSL_REGISTERS];
	uint32_t sa;
};

unsigned csu_rights(const Imx6Csu *s, unsigned field, bool secure, bool user);
bool csu_master_is_secure(const Imx6Csu *s, CsuMaster master);

#endif
