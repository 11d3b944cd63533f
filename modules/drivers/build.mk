# Linux's drivers as modules; docs/drivers.md has the guide. All of this folder is GPL-2.0.
SHIM := modules/drivers/shim
KERNEL_CFLAGS := $(DRIVER_CFLAGS) -I$(SHIM)/include -include $(SHIM)/include/shim.h

# $1: its name; $2: touch_screen or sensors; $3: its own sources, and Linux's; $4: how it is signed.
define add-driver
$(call add-module,driver-$1,$3 $(SHIM)/$2.c \
	$(foreach part,i2c interrupts memory probe properties regmap text time unreached,$(SHIM)/$(part).c) \
	$(LINUX_DRIVERS)/i2c/busses/i2c-imx.c $(LINUX_DRIVERS)/i2c/i2c-core-smbus.c,--memory 1 --time-limit 2000 $4)
driver-$1.rmm.cflags := $(KERNEL_CFLAGS)
endef

TOUCH_SOURCES := modules/drivers/touch.c \
	$(LINUX_DRIVERS)/input/touchscreen/edt-ft5x06.c $(LINUX_DRIVERS)/input/touchscreen.c
$(eval $(call add-driver,touch,touch_screen,$(TOUCH_SOURCES),--drives touch))
driver-touch.rmm.install := always

$(eval $(call add-driver,lm75,sensors,modules/drivers/lm75.c $(LINUX_DRIVERS)/hwmon/lm75.c,--drives bus2))
driver-lm75.rmm.install := dev
