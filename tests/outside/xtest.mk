# Builds xtest, its trusted applications and tee-supplicant into root/, to be laid over the
# board's file system. OS, CLIENT, TEST and OPENSSL are the unpacked packages.

KIT := $(CURDIR)/os/export-ta_arm32
EXPORT := $(CURDIR)/client/export
PLUGINS := /usr/lib/tee-supplicant/plugins
TRIPLET := $(CROSS_COMPILE:-=)
BUILD_TEST = $(MAKE) -C $(TEST) O=$(CURDIR)/test TA_DEV_KIT_DIR=$(KIT) OPTEE_CLIENT_EXPORT=$(EXPORT)

.PHONY: all kit client tas programs
all: tas programs
	$(BUILD_TEST) DESTDIR=$(CURDIR)/root CFG_TEE_PLUGIN_LOAD_PATH=$(PLUGINS) install
	cp client/tee-supplicant/tee-supplicant root/bin
	cp client/libteec/libteec.so.2 root/lib

kit:
	$(MAKE) -C $(OS) -f core/rushmore/platform/optee/conf.mk -f Makefile O=$(CURDIR)/os \
		RM_SOC=imx6q RM_MODE=unauthenticated RM_PROFILE=xtest CFG_CC_OPT_LEVEL=1 ta_dev_kit

client:
	$(MAKE) -C $(CLIENT) O=$(CURDIR)/client CFG_TEE_FS_PARENT_PATH=/tmp/tee build-tee-supplicant
	mkdir -p $(EXPORT)
	ln -sfT $(CLIENT)/libteec/include $(EXPORT)/include
	ln -sfT ../libteec $(EXPORT)/lib

tas: kit
	$(BUILD_TEST) ta

programs: kit client
	CFLAGS='-w -I$(OPENSSL)/usr/include -I$(OPENSSL)/usr/include/$(TRIPLET)' \
	LDFLAGS=-L$(OPENSSL)/usr/lib/$(TRIPLET) $(BUILD_TEST) xtest test_plugin
