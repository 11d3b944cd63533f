PROGRAMS += rushmore-show
rushmore-show.sources := $(addprefix apps/system/rushmore-show/,layout.c main.c options.c)
rushmore-show.library := yes
rushmore-show.signed := yes
rushmore-show.sign-flags := --surfaces 32
rushmore-show.install := always

# What `rushmore-show --control` runs. It has the viewer's name, and so its grants.
PROGRAMS += rushmore-show-control
rushmore-show-control.sources := apps/system/rushmore-show/control.c
rushmore-show-control.library := yes
rushmore-show-control.signed := yes
rushmore-show-control.sign-flags := --name rushmore-show $(rushmore-show.sign-flags)
rushmore-show-control.install := $(if $(filter yes,$(RUSHMORE_CONTROL)),always,dev)
