/* SPDX-License-Identifier: GPL-2.0 */
/* For the SDK's headers, which are read beside Linux's. */
#include <linux/types.h>
