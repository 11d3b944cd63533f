# SPDX-License-Identifier: BSD-2-Clause
# OP-TEE's options for this SoC.

PLATFORM = imx
PLATFORM_FLAVOR = mx6qsabrelite

CFG_UART_BASE = UART1_BASE

# We set these up instead: OP-TEE's drivers open them to Linux.
CFG_IMX_CSU = n
CFG_IMX_SCU = n
CFG_PL310_LOCKED = n

# Entropy, the device's unique key, and AES-CCM
CFG_NXP_CAAM = y
CFG_CAAM_ITR = n
CFG_CAAM_JR_DISABLE_NODE = n
CFG_CRYPTO_DRIVER = y
CFG_NXP_CAAM_HASH_DRV = n
CFG_NXP_CAAM_HMAC_DRV = n
CFG_NXP_CAAM_CIPHER_DRV = n
CFG_NXP_CAAM_CMAC_DRV = n

# Nothing calls these.
CFG_IMX_DIGPROG = n
CFG_IMX_OCOTP = n
