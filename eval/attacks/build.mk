PROGRAMS += attacks
attacks.sources := eval/attacks/suite/*.c eval/attacks/suite/*.S crypto-reg-only/siphash_host.c
# ARM code, so that a function's address is where the kernel can send a thread.
attacks.cflags := -D_GNU_SOURCE -marm -Wno-missing-field-initializers -Wno-clobbered \
	-isystem $(KSELFTEST)
attacks.library := yes
attacks.signed := yes
attacks.sign-flags := --unshielded

PROGRAMS += shield-victim
shield-victim.sources := eval/attacks/victim/*.c
shield-victim.cflags = $(attacks.cflags)
shield-victim.library := yes
shield-victim.signed := yes
shield-victim.twin := yes
# Under the suite's name, so that it can use the suite's grants.
shield-victim.sign-flags := --name attacks

PROGRAMS += linked-victim linked-plug-in linked-trojan linked-tables
linked-victim.sources := eval/attacks/linked/victim.c
linked-victim.cflags := -D_GNU_SOURCE
linked-victim.ldflags := -Wl,--export-dynamic-symbol=give_away
linked-victim.linking := dynamic
linked-victim.library := yes
linked-plug-in.sources := eval/attacks/linked/plug_in.c
linked-plug-in.cflags := -fPIC -DIS_HOSTILE=0
linked-plug-in.ldflags := -s
linked-plug-in.linking := shared
linked-trojan.sources := $(linked-plug-in.sources)
linked-trojan.cflags := -fPIC -DIS_HOSTILE=1
linked-trojan.ldflags := -s
linked-trojan.linking := shared
linked-tables.sources := eval/attacks/linked/tables.c
linked-tables.cflags := -fPIC
linked-tables.ldflags := -nostdlib
linked-tables.linking := shared

# The attacks and the tests sign these themselves.
PROGRAMS += module-caller rogue-module
module-caller.sources := eval/attacks/modules/caller.c
module-caller.library := yes
rogue-module.sources := eval/attacks/modules/rogue.c
rogue-module.cflags := -marm
rogue-module.linking := module

PROGRAMS += touch-app touch-forger
touch-app.sources := eval/attacks/touch/app.c
touch-app.ldflags := -lm
touch-app.library := yes
touch-forger.sources := eval/attacks/touch/forger.c
# It takes the place of the one that the board has loaded.
$(eval $(call add-driver,flawed,touch_screen,$(TOUCH_SOURCES) eval/attacks/touch/flaws.c,\
	--drives touch --name driver-touch --module-version 2))
driver-flawed.rmm.ldflags := -Wl,--wrap=rm_touch_report
