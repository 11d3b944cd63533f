PROGRAMS += keypad
keypad.sources = apps/examples/keypad/*.c apps/examples/challenge/*.c $(UI)
keypad.ldflags = $(UI_LDFLAGS)
keypad.library := yes
keypad.signed := yes
keypad.sign-flags := --draw --surfaces 2
keypad.install := always
