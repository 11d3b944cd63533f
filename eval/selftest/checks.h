/* SPDX-License-Identifier: BSD-2-Clause */
/* What rushmore-selftest checks, in order. docs/silicon.md has the same list. */
#ifndef SELFTEST_CHECKS_H
#define SELFTEST_CHECKS_H

#include "selftest.h"

struct check {
	const char *name;
	/* For a check that needs a person, this only takes notes, or is NULL. */
	bool (*holds)(void);
	const char *claim;
	const char *advice;
	bool needs_person;
};

static const struct check checks[] = {
	{ "memory", memory_holds_patterns, "DRAM holds what is written to it",
	  "Put your board's DDR calibration in board/u-boot/sabrelite/imximage.cfg." },
	{ "cores", all_cores_run, "all four cores run Linux",
	  "Look for \"failed to boot\" in dmesg, and check that the part is an i.MX6Q." },
	{ "errata", errata_are_worked_round,
	  "every core, and the SCU, has the Cortex-A9's work-arounds",
	  "Compare the bits with platform/imx6q/include/imx6q/errata.h." },
	{ "timer", timer_keeps_time,
	  "the secure timer keeps the crystal's time",
	  "Grants would end at the wrong time. Correct find_prescaler() in platform/imx6q/timer.c." },
	{ "tlb", unmaps_reach_every_tlb, "an unmap reaches every core's TLB",
	  "Do not ship. Check ACTLR.FW and ACTLR.SMP on each core, and platform/armv7/tlb.S." },
	{ "caches", changed_code_runs,
	  "new code and tables get through the caches",
	  "Do not ship. Check hal_pool_publish() in platform/imx6q/memory.c." },
	{ "l2", outer_cache_is_ours,
	  "the L2 cache is on, and Linux cannot keep it busy",
	  "Do not ship. Check its entry in platform/imx6q/linux_devices.c." },
	{ "encodings", registers_have_one_encoding,
	  "no MMU register answers to a second encoding",
	  "Do not ship. Add that encoding to integrity-monitor/scan.c." },
	{ "debug", debug_is_off, "Linux cannot set a breakpoint",
	  "Do not ship. Check GPR10 in platform/imx6q/lockdown.c." },

	{ "locks", firewalls_are_locked,
	  "both TZASCs are in the path, and locked",
	  "Do not ship. Check GPR9 in U-Boot's header, and tzasc_lock()." },
	{ "secure-ram", secure_ram_is_hidden,
	  "the SD controller cannot read secure RAM",
	  "Do not ship. Check tzasc.c, and the controller's bit of CSU_SA in csu.c." },
	{ "shield-ram", shield_ram_is_hidden, "nor the RAM of shielded apps",
	  "Do not ship. Check that region's subregions in platform/imx6q/tzasc.c." },
	{ "aliases", aliases_are_closed, "nor can it at any alias of DRAM",
	  "Do not ship. Check region 0 in platform/imx6q/tzasc.c." },
	{ "pools", pools_are_read_only,
	  "it can read the monitor's pools, and not write them",
	  "Do not ship. Check the read-only regions in platform/imx6q/tzasc.c." },
	{ "devices", devices_are_closed,
	  "it cannot read the secure world's devices",
	  "Do not ship. Check that device's field in platform/imx6q/csu.c." },
	{ "dma-mode", dma_counts_as_user_mode,
	  "it counts as user mode, and so cannot reach the PLLs",
	  "Linux could slow the secure timer. Close the ANALOG field in csu.c at the handover." },
	{ "bus-errors", denial_aborts, "a read that is denied aborts",
	  "Check the ANALOG field in platform/imx6q/csu.c." },
	{ "flash", flash_is_out_of_reach,
	  "the boot flash's pads are not Linux's GPIOs",
	  "Linux could replace U-Boot. Check the pads in platform/imx6q/lockdown.c." },

	{ "pixel-clock", pixel_clock_runs,
	  "PLL5 is locked, and still reaches the display",
	  "Find what Linux changed, with board/linux/patches/0005-keep-pixel-clock.patch." },
	{ "flips", display_flips_at_60_hz,
	  "the display flips its buffers 60 times a second",
	  "Check platform/imx6q/starter/clocks.c and panel.c. A part of revision 1.0 lacks PLL5's divider." },
	{ "planes", display_keeps_up, "the display reads both planes in time",
	  "Check the IPU's bit of CSU_SA, and the FIFOs in platform/imx6q/starter/planes.c." },
	{ "backlight", backlight_is_driven, "PWM4 drives the backlight",
	  "Check start_backlight() in platform/imx6q/starter/panel.c." },

	{ "ethernet", has_ethernet_link, "Ethernet has a link",
	  "Plug in a cable, and look for the PHY in dmesg." },
	{ "ethernet-dma", ethernet_is_non_secure,
	  "the Ethernet controller cannot read secure RAM",
	  "Do not ship. Check its bit of CSU_SA in platform/imx6q/csu.c." },
	{ "usb", usb_finds_a_device, "USB finds a device",
	  "Plug one in, and look for the hub in dmesg." },
	{ "usb-dma", usb_is_non_secure,
	  "the USB controller cannot read secure RAM",
	  "Do not ship. Check its bit of CSU_SA in platform/imx6q/csu.c." },

	{ "picture", NULL, "the panel is lit, steady and true to colour",
	  "Run rushmore-desktop, then show a sealed picture, and look. If it is wrong, put your panel's timings in platform/imx6q/starter/panel.c.",
	  true },
	{ "identity", note_identity,
	  "a closed part keeps its identity, and no other part has it",
	  "Compare it across a power cut, an update and two boards. Enrol no device until it does.",
	  true },
	{ "hab", NULL, "a closed part boots only the U-Boot that you signed",
	  "Change one byte of it, and try each boot device. Do not ship a part that boots it.",
	  true },
	{ "jtag", NULL, "JTAG is dead on a closed part",
	  "Attach a probe. If it finds a core, blow the fuses that docs/image.md lists.",
	  true },
};

#endif
