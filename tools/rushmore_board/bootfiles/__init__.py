"""What a board boots from: the card, the FIT and its keys, the device tree, the initramfs."""
