"""Fuzzes the secure world, on the host and on the emulated board."""
