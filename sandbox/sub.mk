# SPDX-License-Identifier: BSD-2-Clause
# The runtime and the keeper are programs of their own, which the firmware carries as bytes.
sb-root := $(sub-dir)/..
sb-out := $(sub-dir-out)
sb-headers := $(wildcard $(addprefix $(sb-root)/,$(addsuffix /include/*/*.h,abi platform sandbox trust)))
sb-flags := -O2 -g -Wall -Wextra -Werror -marm -mcpu=cortex-a9 -ffreestanding -fbuiltin -fno-pie \
	-fno-stack-protector -fno-tree-loop-distribute-patterns -ffile-prefix-map=$(CURDIR)=. \
	-nostdlib -static -no-pie -Wl,--build-id=none,-z,noexecstack \
	$(addprefix -I$(sb-root)/,abi/include platform/include)

sb-runtime := $(wildcard $(sub-dir)/runtime/*.[cS] $(sub-dir)/runtime/view/*.c) \
	$(sb-root)/crypto-reg-only/gate/gate.S $(sb-root)/openssl/chacha-armv4.S
$(sb-out)/runtime.elf: $(sb-runtime) $(sb-headers) $(wildcard $(sub-dir)/runtime/*.* \
		$(sub-dir)/runtime/view/* $(addprefix $(sb-root)/crypto-reg-only/,*.inc gate/*.inc))
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(sb-flags) -flto -mgeneral-regs-only -I$(sb-root)/openssl \
		$(foreach option,CFG_RM_MUTANT CFG_RM_PROBE,$(if $(filter y,$($(option))),-D$(option))) \
		$(rm-mutant-flags) -T $(sb-root)/sandbox/runtime/runtime.ld $(sb-runtime) -lgcc -o $@

sb-keeper := $(wildcard $(addprefix $(sb-root)/,sandbox/keeper/*.[cS] sandbox/bare/*.c \
	platform/sodium/*.c trust/hpke.c trust/noise.c trust/signed.c libsodium/libsodium.a))
$(sb-out)/keeper.elf: $(sb-keeper) $(sb-headers) $(wildcard $(sub-dir)/keeper/*)
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(sb-flags) -mfpu=neon -isystem $(sb-root)/libsodium/include \
		$(addprefix -I$(sb-root)/,sandbox/include trust/include platform/$(RM_SOC)/include) \
		-T $(sb-root)/sandbox/keeper/keeper.ld $(sb-keeper) -lgcc -o $@

$(sb-out)/%.bin: $(sb-out)/%.elf
	$(CROSS_COMPILE)objcopy -O binary -j .text $< $@

srcs-y += $(addprefix privileged/,calls.c errands.c keeper_image.c loader.c table.c)
srcs-$(CFG_RM_GUARD) += privileged/runtime_image.c
cflags-y += -Wa,-I$(sb-out)
$(sb-out)/privileged/keeper_image.o: $(sb-out)/keeper.bin
$(sb-out)/privileged/runtime_image.o: $(sb-out)/runtime.bin
