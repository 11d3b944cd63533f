# SPDX-License-Identifier: BSD-2-Clause
# The runtime, the keeper and the starter are programs of their own, which the firmware carries as bytes.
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
	platform/sodium/*.c platform/$(RM_SOC)/flash/*.c $(patsubst %,trust/%.c,hpke noise signed store updates) \
	libsodium/libsodium.a))
$(sb-out)/keeper.elf: $(sb-keeper) $(sb-headers) $(wildcard $(sub-dir)/keeper/*)
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(sb-flags) -mfpu=neon -isystem $(sb-root)/libsodium/include \
		$(if $(filter y,$(CFG_RM_GUARD)),,-DSB_LINUX_HAS_THE_BUSES) \
		$(if $(filter y,$(CFG_RM_MUTANT)),-DCFG_RM_MUTANT) $(rm-mutant-flags) \
		-include abi/module.h '-DFLASH_CONTROLLER=RM_MODULE_REGISTERS(0)' \
		$(addprefix -I$(sb-root)/,sandbox/include trust/include platform/$(RM_SOC)/include) \
		-T $(sb-root)/sandbox/bare/program.ld $(sb-keeper) -lgcc -o $@

sb-starter := $(wildcard $(sb-root)/platform/$(RM_SOC)/starter/*.c) $(sb-root)/sandbox/bare/string.c
$(sb-out)/starter.elf: $(sb-starter) $(sb-headers) $(wildcard $(sb-root)/platform/$(RM_SOC)/starter/*.h \
		$(sb-root)/platform/$(RM_SOC)/include/*/*.h)
	@mkdir -p $(@D)
	$(CROSS_COMPILE)gcc $(sb-flags) -Wno-missing-field-initializers -mfpu=neon -I$(sb-root)/platform/$(RM_SOC)/include \
		-T $(sb-root)/sandbox/bare/program.ld $(sb-starter) -lgcc -o $@

$(sb-out)/%.bin: $(sb-out)/%.elf
	$(CROSS_COMPILE)objcopy -O binary -j .text $< $@

srcs-y += $(addprefix privileged/,calls.c errands.c loader.c programs.c table.c touch_driver.c)
srcs-$(CFG_RM_GUARD) += privileged/runtime_image.c
cflags-y += -Wa,-I$(sb-out)
$(sb-out)/privileged/programs.o: $(sb-out)/keeper.bin $(sb-out)/starter.bin
$(sb-out)/privileged/runtime_image.o: $(sb-out)/runtime.bin
