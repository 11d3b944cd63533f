# A module is a program whose name ends in .rmm. $1: its name; $2: its sources; $3: how it is signed.
define add-module
PROGRAMS += $1.rmm
$1.rmm.sources := $2
$1.rmm.linking := module
$1.rmm.signed := yes
$1.rmm.sign-flags := $3
endef

$(eval $(call add-module,faces-labels,modules/faces/faces.c,--draw --read))
faces-labels.rmm.install := $(faces.install)

CIPHER := modules/darkroom/cipher.c $(OPENSSL)/chacha-armv4.S $(OPENSSL)/poly1305-armv4.S
$(eval $(call add-module,darkroom,$(sort $(CIPHER) $(wildcard modules/darkroom/*.c)),\
	--draw --pinned --lend 8 --memory 1 --time-limit 120000))
darkroom.rmm.cflags := -I$(OPENSSL)
darkroom.rmm.install := always

TRANSFORMS := $(basename $(notdir $(wildcard modules/transforms/*.c)))
TRANSFORM_CFLAGS := -O3
$(foreach name,$(TRANSFORMS),\
	$(eval $(call add-module,tf-$(name),modules/transforms/$(name).c,\
		--callable --pinned --memory 0 --time-limit 30000))\
	$(eval tf-$(name).rmm.cflags := $(TRANSFORM_CFLAGS))\
	$(eval tf-$(name).rmm.install := always))

include modules/drivers/build.mk
