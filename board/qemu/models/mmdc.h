/* SPDX-License-Identifier: GPL-2.0-or-later */
/* DDR controller: registers that hold what is written and steer nothing. */
#ifndef HW_RUSHMORE_MMDC_H
#define HW_RUSHMORE_MMDC_H

#include "qom/object.h"

#define TYPE_IMX6_MMDC "imx6-mmdc"
OBJECT_DECLARE_SIMPLE_TYPE(Imx6Mmdc, IMX6_MMDC)

#endif
