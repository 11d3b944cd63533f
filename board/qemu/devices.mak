# Installed as configs/devices/arm-softmmu/rushmore.mak.
CONFIG_SABRELITE=y
CONFIG_GENERIC_LOADER=y
CONFIG_SSI=y
CONFIG_SSI_M25P80=y
CONFIG_UNIMP=y
CONFIG_USB_HID=y
