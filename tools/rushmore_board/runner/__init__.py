"""Boots the emulated board, and drives it while it runs."""
