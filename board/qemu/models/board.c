// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds the missing devices to QEMU's sabrelite machine, and wires them up. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "exec/address-spaces.h"
#include "hw/arm/fsl-imx6.h"
#include "hw/boards.h"
#include "hw/misc/unimp.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/error-report.h"
#include "system/cpu-timers.h"
#include "system/reset.h"
#include "caam.h"
#include "caches.h"
#include "core.h"
#include "denials.h"
#include "flash.h"
#include "ft5x06.h"
#include "hooks.h"
#include "ipu.h"
#include "l2c310.h"
#include "mmdc.h"
#include "ocotp.h"
#include "scu-access.h"
#include "src-reset.h"
#include "vdoa.h"

/* QEMU runs one machine. */
static struct {
	char *secret_path;
	uint32_t core_mhz, cut_after;
	bool is_closed;
	CoreFaults core_faults;
	FslIMX6State *soc;
	DeviceSecret secret;
	Bus bus;
	BusPort *enet_port;
	Imx6Iomuxc *iomuxc;
} board = { .core_mhz = 792 };

static void *add_device(const char *name, const char *type, hwaddr base)
{
	SysBusDevice *device = SYS_BUS_DEVICE(qdev_new(type));

	object_property_add_child(qdev_get_machine(), name, OBJECT(device));
	sysbus_realize_and_unref(device, &error_fatal);
	/* Some stand in front of a part of QEMU's own devices. */
	if (sysbus_has_mmio(device, 0))
		sysbus_mmio_map_overlap(device, 0, base, 1);
	return device;
}

static void connect_irq(FslIMX6State *soc, void *device, int n, int irq)
{
	sysbus_connect_irq(device, n,
			   qdev_get_gpio_in(DEVICE(&soc->a9mpcore), irq));
}

static Tzc380 *add_tzasc(int n, const char *name, hwaddr base)
{
	DeviceState *iomuxc = DEVICE(board.iomuxc);
	DeviceState *tzasc = add_device(name, TYPE_TZC380, base);

	qdev_connect_gpio_out_named(iomuxc, "tzasc-enable", n,
				    qdev_get_gpio_in_named(tzasc, "enable", 0));
	qdev_connect_gpio_out_named(
		iomuxc, "tzasc-boot-lock", n,
		qdev_get_gpio_in_named(tzasc, "boot-lock", 0));
	return TZC380(tzasc);
}

static void add_bus(MachineState *machine, FslIMX6State *soc)
{
	Bus *bus = &board.bus;

	board.iomuxc =
		add_device("iomuxc", TYPE_IMX6_IOMUXC, FSL_IMX6_IOMUXC_ADDR);
	bus->owner = object_property_add_new_container(OBJECT(machine), "bus");
	bus->ddr = machine->ram;
	bus->ocram = &soc->ocram;
	bus->tzasc[0] = add_tzasc(0, "tzasc1", FSL_IMX6_TZASC1_ADDR);
	bus->tzasc[1] = add_tzasc(1, "tzasc2", FSL_IMX6_TZASC2_ADDR);
	bus->csu = add_device("csu", TYPE_IMX6_CSU, FSL_IMX6_CSU_ADDR);
	bus_init(bus);
}

static void link_region(void *device, const char *name, MemoryRegion *region)
{
	object_property_set_link(device, name, OBJECT(region), &error_abort);
}

static void attach_stock_masters(MachineState *machine, FslIMX6State *soc)
{
	Bus *bus = &board.bus;
	BusPort *usb_port = bus_add_port(bus, CSU_MASTER_USB);

	for (unsigned i = 0; i < machine->smp.cpus; i++) {
		link_region(&soc->cpu[i], "memory",
			    &bus->cpu_views[false].root);
		link_region(&soc->cpu[i], "secure-memory",
			    &bus->cpu_views[true].root);
	}
	for (unsigned i = 0; i < FSL_IMX6_NUM_ESDHCS; i++)
		link_region(
			&soc->esdhc[i], "dma",
			&bus_add_port(bus, CSU_MASTER_USDHC1 + 2 * i)->root);
	/* So that a second card can name its slot: bus=/usdhc3/sd-bus. */
	DEVICE(&soc->esdhc[2])->id = g_strdup("usdhc3");
	for (unsigned i = 0; i < FSL_IMX6_NUM_USBS; i++)
		SYS_BUS_EHCI(&soc->usb[i])->ehci.as = &usb_port->as;
	board.enet_port = bus_add_port(bus, CSU_MASTER_ENET);
}

void imx6_hook_before_soc(MachineState *machine, DeviceState *soc)
{
	if (machine->ram_size != DDR_SIZE) {
		error_report("the SABRE Lite has 1 GiB of RAM: leave out -m");
		exit(EXIT_FAILURE);
	}
	board.soc = FSL_IMX6(soc);
	device_secret_load(&board.secret, board.secret_path, &error_fatal);
	add_bus(machine, FSL_IMX6(soc));
	attach_stock_masters(machine, FSL_IMX6(soc));
}

static void add_media_devices(FslIMX6State *soc)
{
	BusPort *port = bus_add_port(&board.bus, CSU_MASTER_MEDIA);
	Imx6Ipu *ipu = add_device("ipu1", TYPE_IMX6_IPU, FSL_IMX6_IPU_1_ADDR);
	Imx6Vdoa *vdoa = add_device("vdoa", TYPE_IMX6_VDOA, FSL_IMX6_VDOA_ADDR);
	Backlight *backlight =
		add_device("backlight", TYPE_BACKLIGHT, FSL_IMX6_PWM4_ADDR);

	backlight->ccm = &soc->ccm;
	backlight->iomuxc = board.iomuxc;
	backlight->gpio1 = &soc->gpio[0];
	ipu->backlight = backlight;
	ipu->ccm = &soc->ccm;
	ipu->port = port;
	ipu->iomuxc = board.iomuxc;
	ipu_panel_init(ipu);
	src_connect_ipu1_reset(&soc->src, DEVICE(ipu));
	connect_irq(soc, ipu, 0, FSL_IMX6_IPU1_SYNC_IRQ);
	vdoa->dma = &port->as;
	connect_irq(soc, vdoa, 0, FSL_IMX6_VDOA_IRQ);
}

static void add_key_devices(FslIMX6State *soc)
{
	Imx6Caam *caam = add_device("caam", TYPE_IMX6_CAAM, FSL_IMX6_CAAM_ADDR);
	Imx6Ocotp *ocotp =
		add_device("ocotp", TYPE_IMX6_OCOTP, FSL_IMX6_OCOTPCTRL_ADDR);

	caam->bus = &board.bus;
	caam->secret = &board.secret;
	connect_irq(soc, caam, 0, FSL_IMX6_CAAM0_IRQ);
	connect_irq(soc, caam, 1, FSL_IMX6_CAAM1_IRQ);
	ocotp->secret = &board.secret;
	ocotp->is_closed = board.is_closed;
}

static void get_gpio_outputs(Object *obj, Visitor *v, const char *name,
			     void *opaque, Error **errp)
{
	const IMXGPIOState *gpio = IMX_GPIO(obj);
	uint32_t driven_high = gpio->dr & gpio->gdir;

	visit_type_uint32(v, name, &driven_high, errp);
}

static void dump_normal_ram(Object *obj, const char *path, Error **errp)
{
	bus_dump_ram(&board.bus.cpu_views[false], path, errp);
}

static void add_host_interface(MachineState *machine, FslIMX6State *soc)
{
	denials_publish(OBJECT(machine));
	caches_publish(OBJECT(machine));
	object_property_add_str(board.bus.owner, "dump-normal-ram", NULL,
				dump_normal_ram);
	for (unsigned i = 0; i < FSL_IMX6_NUM_GPIOS; i++)
		object_property_add(OBJECT(&soc->gpio[i]), "outputs", "uint32",
				    get_gpio_outputs, NULL, NULL, NULL);
	/*
	 * Only the host uses this shortcut: to load images, as the boot ROM
	 * would, and for qtest and the monitor. No filter applies to it.
	 */
	for (unsigned i = 0; i < machine->smp.cpus; i++)
		CPU(&soc->cpu[i])->as = &address_space_memory;
}

void imx6_hook_after_soc(MachineState *machine, DeviceState *device)
{
	FslIMX6State *soc = FSL_IMX6(device);

	connect_irq(soc, board.bus.tzasc[0], 0, FSL_IMX6_ASC1_IRQ);
	connect_irq(soc, board.bus.tzasc[1], 0, FSL_IMX6_ASC2_IRQ);
	scu_access_attach(add_device("scu-access", TYPE_A9_SCU_ACCESS, 0),
			  &soc->a9mpcore);
	for (unsigned i = 0; i < machine->smp.cpus; i++)
		core_attach(&soc->cpu[i], &board.core_faults);
	add_device("l2", TYPE_L2C310_OPERATIONS,
		   FSL_IMX6_PL310_ADDR + L2C310_OPERATIONS_OFFSET);
	/* So that a bus error means a denial, and not a device that we lack. */
	create_unimplemented_device("unmodelled", 0, DDR_BASE);
	add_device("mmdc0", TYPE_IMX6_MMDC, FSL_IMX6_MMDC0_ADDR);
	add_device("mmdc1", TYPE_IMX6_MMDC, FSL_IMX6_MMDC1_ADDR);
	add_media_devices(soc);
	add_key_devices(soc);
	ft5x06_attach(soc, board.iomuxc);
	add_host_interface(machine, soc);
}

static void set_secret_path(Object *machine, const char *path, Error **errp)
{
	g_free(board.secret_path);
	board.secret_path = g_strdup(path);
}

static void set_core_mhz(Object *machine, Visitor *v, const char *name,
			 void *opaque, Error **errp)
{
	if (visit_type_uint32(v, name, &board.core_mhz, errp) &&
	    !clocks_can_run_cores_at(board.core_mhz))
		error_setg(errp,
			   "%s must be a multiple of 12, from 648 to 1296",
			   name);
}

static void set_cut_after(Object *machine, Visitor *v, const char *name,
			  void *opaque, Error **errp)
{
	visit_type_uint32(v, name, &board.cut_after, errp);
}

static void set_closed(Object *machine, bool value, Error **errp)
{
	board.is_closed = value;
}

static void set_dacr_alias(Object *machine, bool value, Error **errp)
{
	board.core_faults.dacr_alias = value;
}

static void set_stuck_diagnostic(Object *machine, bool value, Error **errp)
{
	board.core_faults.stuck_diagnostic = value;
}

static void set_checked_ranges(Object *machine, const char *ranges,
			       Error **errp)
{
	caches_watch(ranges, errp);
}

/* The boot ROM starts the cores' PLL, and no serial port. */
static void reset_machine(MachineState *machine, ResetType type)
{
	qemu_devices_reset(type);
	clocks_run_cores_at(&board.soc->ccm, board.core_mhz);
	flash_wire(board.soc, board.iomuxc, board.cut_after);
	for (unsigned i = 0; i < FSL_IMX6_NUM_UARTS; i++) {
		board.soc->uart[i].ucr1 = 0;
		board.soc->uart[i].ucr2 = UCR2_SRST;
	}
}

void imx6_hook_machine_class(MachineClass *mc)
{
	ObjectClass *oc = OBJECT_CLASS(mc);

	mc->default_ram_size = DDR_SIZE;
	mc->ignore_memory_transaction_failures = false;
	mc->reset = reset_machine;
	object_class_property_add_str(oc, "device-secret", NULL,
				      set_secret_path);
	object_class_property_set_description(
		oc, "device-secret",
		"File of 32 bytes from which the chip's keys and id derive");
	object_class_property_add(oc, "core-mhz", "uint32", NULL, set_core_mhz,
				  NULL, NULL);
	object_class_property_set_description(oc, "core-mhz",
					      "The cores' clock at the start");
	object_class_property_add(oc, "cut-after", "uint32", NULL,
				  set_cut_after, NULL, NULL);
	object_class_property_set_description(
		oc, "cut-after",
		"Cut the power after so many changes to the flash");
	object_class_property_add_bool(oc, "closed", NULL, set_closed);
	object_class_property_set_description(
		oc, "closed", "Blow the fuse that closes the part");
	object_class_property_add_str(oc, "check-caches", NULL,
				      set_checked_ranges);
	object_class_property_set_description(
		oc, "check-caches",
		"Ranges of DDR, as START+SIZE:..., in which stale data is fatal");
	object_class_property_add_bool(oc, "dacr-alias", NULL, set_dacr_alias);
	object_class_property_set_description(
		oc, "dacr-alias", "Give the DACR a second encoding");
	object_class_property_add_bool(oc, "stuck-diagnostic", NULL,
				       set_stuck_diagnostic);
	object_class_property_set_description(
		oc, "stuck-diagnostic",
		"Have the cores ignore the errata's work-arounds");
}

AddressSpace *imx6_hook_enet_dma(void)
{
	return &board.enet_port->as;
}

bool imx6_hook_debug_enabled(void)
{
	/* Other machines in the same binary keep QEMU's behaviour. */
	return !board.iomuxc || iomuxc_debug_enabled(board.iomuxc);
}

/* Half of the cores' clock, over the prescaler. */
uint32_t imx6_hook_private_timer_hz(uint32_t control)
{
	return clocks_core_hz(&board.soc->ccm) / 2 /
	       (extract32(control, 8, 8) + 1);
}

/*
 * On the host's clock, an alarm some microseconds away would ring before the core had
 * returned from setting it. Work that is cut into such slices would never end.
 */
uint32_t imx6_hook_shortest_alarm_ns(void)
{
	return icount_enabled() ? 0 : 400 * SCALE_US;
}

/*
 * With fewer host CPUs than cores, a core that spins through its time slice
 * keeps out the one that it waits for, and a ticket lock all but stops.
 */
void imx6_hook_wait_for_event(void)
{
	if (qemu_tcg_mttcg_enabled())
		g_usleep(20);
}
