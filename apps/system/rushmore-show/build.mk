PROGRAMS += rushmore-show
rushmore-show.sources := apps/system/rushmore-show/*.c
rushmore-show.library := yes
rushmore-show.signed := yes
rushmore-show.sign-flags := --surfaces 32
rushmore-show.install := always
