# SPDX-License-Identifier: BSD-2-Clause
# The runtime is a program of its own, which the firmware carries as bytes.
rt-dir := $(sub-dir)/runtime
rt-out := $(sub-dir-out)/runtime
rt-root := $(sub-dir)/..
rt-sources := $(wildcard $(rt-dir)/*.[cS] $(rt-dir)/view/*.c) \
	$(rt-root)/crypto-reg-only/gate/gate.S $(rt-root)/openssl/chacha-armv4.S
rt-flags := -O2 -g -Wall -Wextra -Werror -marm -mcpu=cortex-a9 -mgeneral-regs-only \
	-ffreestanding -fbuiltin -fno-pie -fno-stack-protector -fno-tree-loop-distribute-patterns \
	-ffile-prefix-map=$(CURDIR)=. \
	$(addprefix -I$(rt-root)/,abi/include platform/include openssl) \
	$(foreach option,CFG_RM_MUTANT CFG_RM_PROBE,$(if $(filter y,$($(option))),-D$(option)))

$(rt-out).bin: $(rt-sources) $(wildcard $(rt-dir)/*.* $(rt-dir)/view/* \
		$(addprefix $(rt-root)/,abi/include/*/*.h platform/include/*/*.h \
			crypto-reg-only/*.inc crypto-reg-only/gate/*.inc))
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(rt-flags) -flto -nostdlib -static -no-pie -Wl,--build-id=none \
		-T $(rt-dir)/runtime.ld $(rt-sources) -lgcc -o $(rt-out).elf
	$(CROSS_COMPILE)objcopy -O binary -j .text $(rt-out).elf $@

srcs-y += image.c
cflags-image.c-y += -Wa,-I$(sub-dir-out)
$(sub-dir-out)/image.o: $(rt-out).bin
