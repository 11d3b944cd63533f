PROGRAMS += twofactor
twofactor.sources = apps/examples/twofactor/*.c apps/examples/challenge/*.c $(UI)
twofactor.cflags = $(JSON_CFLAGS)
twofactor.ldflags = $(JSON_LDFLAGS) $(UI_LDFLAGS)
twofactor.library := yes
twofactor.signed := yes
twofactor.sign-flags := --area 580,168,528,528 --surfaces 9
twofactor.install := always
