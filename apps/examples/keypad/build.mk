PROGRAMS += keypad
keypad.sources = apps/examples/keypad/*.c apps/examples/challenge/*.c $(UI)
keypad.cflags = $(JSON_CFLAGS)
keypad.ldflags = $(JSON_LDFLAGS) $(UI_LDFLAGS)
keypad.library := yes
keypad.signed := yes
keypad.sign-flags := --area 660,168,432,528 --surfaces 1
keypad.install := always
