# Builds librushmore and the programs that the build.mk fragments declare; docs/building.md
# describes those. rushmore_board/builder/guest.py runs it from the top of the checkout, and sets:
#   SOC         the board's folder of platform/
#   SDK_HEADERS the SDK's include folder
#   OPENSSL     the folder of OpenSSL's generated assembly
#   KSELFTEST   the folder of Linux's kselftest.h
#   JANSSON     the folder of Jansson's include/ and lib/
#   STB, ROBOTO the folders of stb's include/, and of the font's files
#   SODIUM      the same as JANSSON, for libsodium; LIBEVENT is for libevent
#   GLYPHS      the C of the font that modules draw text in
#   MODULE_CFLAGS, MODULE_LDFLAGS  as the SDK gives them to users
#   CURL        the folder of libcurl.a and its include/
#   LINUX_DRIVERS, DRIVER_CFLAGS  Linux's drivers/ folder, and the options that they need
#   DEPLOYMENT  whose key signs; the file `signer` beside it changes when that key does
#   SIGNED      where that deployment's copy of each program goes

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := programs

CC := arm-linux-gnueabihf-gcc
AR := arm-linux-gnueabihf-ar
OBJCOPY := arm-linux-gnueabihf-objcopy
CFLAGS := -O2 -g -Wall -Wextra -Werror -mcpu=cortex-a9 -mfpu=neon -Wa,--noexecstack
ALL_HEADERS := $(wildcard */include) platform/$(SOC)/include $(OPENSSL)
# The same program, wherever the checkout is.
ANYWHERE := "-fdebug-prefix-map=$$PWD=."

OBJECTS := out/objects
UNSIGNED := out/guest/unsigned
LIBRARY := $(OBJECTS)/librushmore.a
SHARED_LIBRARY := $(OBJECTS)/librushmore.so.0
MODULE_LIBRARY := $(OBJECTS)/librushmore-module.a
SIGNER := $(dir $(DEPLOYMENT))signer $(wildcard server/*/*.py server/*/*/*.py crypto-reg-only/rushmore_*/*.py)

librushmore.sources := $(foreach part,channel display widgets text study net admin modules,client-lib/$(part)/*.c) \
	client-lib/text/*.S crypto-reg-only/gate/*.S
librushmore.cflags := -fPIC -isystem $(STB)/include -Wa,-I$(ROBOTO)
librushmore-net.sources := client-lib/net/curl/*.c
librushmore-net.cflags := -fPIC -isystem $(CURL)/include
librushmore-net.exports := rushmore__http_exchange rushmore__http_stream
librushmore-dns.sources := client-lib/shared/dns.c
librushmore-dns.cflags := -fPIC
librushmore-module.sources := modules/sdk/*.c sandbox/bare/*.c $(GLYPHS)
librushmore-module.cflags := -ffunction-sections -fdata-sections -fno-tree-loop-distribute-patterns
librushmore-module.linking := module
LIBRARY_PARTS := librushmore librushmore-net librushmore-dns librushmore-module

PROGRAMS :=
include $(wildcard apps/ui/build.mk apps/*/*/build.mk)
APPS := $(PROGRAMS)

PROGRAMS += board-agent
board-agent.sources := board/rootfs/agent.c
include modules/build.mk $(filter-out modules/%,$(wildcard */build.mk)) $(wildcard eval/*/build.mk tests/guest/build.mk)

# An app or a module sees only the headers that a user's own would.
module = $(filter module,$($1.linking))
headers = $(if $(call module,$1),$(SDK_HEADERS)/rushmore-module,$(if $(filter $1,$(APPS)),$(SDK_HEADERS),$(ALL_HEADERS)))
cflags = $(CFLAGS) $(addprefix -I,$(call headers,$1)) \
	$(if $(call module,$1),$(MODULE_CFLAGS) -isystem $(SODIUM)/include) $($1.cflags)
# A misspelt name is kept, so that make reports it.
sources = $(foreach s,$($1.sources),$(if $(findstring *,$s),$(sort $(wildcard $s)),$s))
objects = $(patsubst %,$(OBJECTS)/$1/%.o,$(call sources,$1))
linking = $(or $(strip $($1.linking)),static)
link.static := -static
link.dynamic := -pie
link.shared := -shared
link.module := $(MODULE_LDFLAGS) -T modules/sdk/module.ld
library = $(if $(filter yes,$($1.library)),$(if $(filter static,$(call linking,$1)),$(LIBRARY),$(SHARED_LIBRARY)))
signed = $(filter yes,$($1.signed))
install = $(or $(strip $($1.install)),never)
settings = $(call cflags,$1) $(call sources,$1) \
	$(foreach s,ldflags linking library signed sign-flags,$s=$($1.$s))

# The settings file changes only with its content, and then rebuilds what depends on it.
define compile
ifneq ($$(strip $$(file <$(OBJECTS)/$1/settings)),$$(strip $$(call settings,$1)))
$$(shell mkdir -p $(OBJECTS)/$1)
$$(file >$(OBJECTS)/$1/settings,$$(call settings,$1))
endif

$(OBJECTS)/$1/%.o: % $(OBJECTS)/$1/settings
	@mkdir -p $$(@D)
	$$(CC) $$(call cflags,$1) $$(ANYWHERE) -MMD -MP -MT $$@ -MF $$(@:.o=.d) -c $$< -o $$@.new
	@mv $$@.new $$@

-include $(patsubst %.o,%.d,$(call objects,$1))
endef

# Each program is renamed into place, since a board may be reading the old one.
define program
$(if $(filter always dev never,$(call install,$1)),,\
	$(error $1.install is '$($1.install)'; use always, dev or never))

$(UNSIGNED)/$1: $(call objects,$1) $(call library,$1) $(if $(call module,$1),$(MODULE_LIBRARY) modules/sdk/module.ld)
	@mkdir -p $$(@D)
	$$(CC) $(link.$(call linking,$1)) $$(filter-out %.ld,$$^) $$($1.ldflags) $(if $(call module,$1),-lgcc) -o $$@.new
	@mv $$@.new $$@

$(SIGNED)/$1: $(UNSIGNED)/$1 $(if $(call signed,$1),$(SIGNER))
	@mkdir -p $$(@D) && rm -f $$@.new
	$(if $(call signed,$1),out/bin/rushmore -d $(DEPLOYMENT) sign-$(or $(call module,$1),app) $$< $$($1.sign-flags) -o,cp $$<) $$@.new
	@mv $$@.new $$@
endef

TWINS := $(foreach name,$(PROGRAMS),$(if $(filter yes,$($(name).twin)),$(SIGNED)/$(name)-unshielded))
$(TWINS): $(SIGNED)/%-unshielded: $(SIGNED)/%
	out/bin/rushmore -d $(DEPLOYMENT) sign-app $(UNSIGNED)/$* $($*.sign-flags) --unshielded -o $@.new
	@mv $@.new $@

$(foreach name,$(LIBRARY_PARTS) $(PROGRAMS),$(eval $(call compile,$(name))))
$(foreach name,$(PROGRAMS),$(eval $(call program,$(name))))

# libcurl goes inside, so that -lrushmore is all that an app needs. Its names are hidden, so that
# an app can link a whole libcurl of its own.
$(OBJECTS)/net.o: $(call objects,librushmore-net) $(CURL)/libcurl.a
	$(CC) -r -Wl,--gc-sections,--build-id=none $(addprefix -u,$(librushmore-net.exports)) $^ -o $@.new
	$(OBJCOPY) $(addprefix -G,$(librushmore-net.exports)) $@.new
	@mv $@.new $@

$(LIBRARY): $(call objects,librushmore) $(OBJECTS)/net.o $(OBJECTS)/librushmore/settings
	@rm -f $@.new
	$(AR) rcsD $@.new $(filter %.o,$^)
	@mv $@.new $@

$(SHARED_LIBRARY): $(call objects,librushmore) $(call objects,librushmore-dns) \
		$(filter-out %/hosts.c.o,$(call objects,librushmore-net)) $(CURL)/libcurl.a client-lib/shared/exports.map
	$(CC) -shared -s $(filter-out %.map,$^) -lm -o $@.new -Wl,-soname,$(@F),--gc-sections \
		-Wl,--version-script,client-lib/shared/exports.map,-z,defs,-z,relro,-z,now
	@mv $@.new $@

# libsodium goes inside, but for what needs Linux, for which sandbox/bare stands in.
$(MODULE_LIBRARY): $(call objects,librushmore-module) $(SODIUM)/lib/arm-linux-gnueabihf/libsodium.a
	@cp $(filter %.a,$^) $@.new
	$(AR) dD $@.new $(foreach name,core randombytes utils,libsodium_la-$(name).o)
	$(AR) qsD $@.new $(filter %.o,$^)
	@mv $@.new $@

.PHONY: programs release-programs list-programs list-sources
programs: $(LIBRARY) $(SHARED_LIBRARY) $(MODULE_LIBRARY) $(addprefix $(SIGNED)/,$(PROGRAMS)) $(TWINS)

# A signed program runs on every device of its deployment, so a release signs only what it ships.
withheld = $(and $(call signed,$1),$(filter-out always,$(call install,$1)))
release-programs: $(LIBRARY) $(SHARED_LIBRARY) $(MODULE_LIBRARY) \
	$(foreach name,$(PROGRAMS),$(if $(call withheld,$(name)),$(UNSIGNED),$(SIGNED))/$(name))

list-programs:
	@:$(foreach name,$(PROGRAMS),$(info $(name) $(call install,$(name))))

list-sources:
	@:$(foreach name,$(LIBRARY_PARTS) $(PROGRAMS),$(foreach source,$(call sources,$(name)),\
		$(info $(source) $(call cflags,$(name)))))
