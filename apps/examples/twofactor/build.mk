PROGRAMS += twofactor
twofactor.sources = apps/examples/twofactor/*.c apps/examples/challenge/*.c $(UI)
twofactor.ldflags = $(UI_LDFLAGS)
twofactor.library := yes
twofactor.signed := yes
twofactor.sign-flags := --draw --surfaces 10
twofactor.install := always
