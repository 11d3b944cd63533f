PROGRAMS += rushmore-device
rushmore-device.sources := apps/system/rushmore-device/*.c
rushmore-device.library := yes
rushmore-device.install := always
