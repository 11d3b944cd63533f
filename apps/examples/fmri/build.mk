PROGRAMS += fmri
fmri.sources = apps/examples/fmri/*.c $(UI)
fmri.ldflags = $(UI_LDFLAGS)
fmri.library := yes
fmri.signed := yes
fmri.sign-flags := --area 24,88,912,600 --surfaces 1
fmri.install := always
