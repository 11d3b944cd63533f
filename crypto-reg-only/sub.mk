global-incdirs-y += include
srcs-y += siphash_arm.S
