"""Signed modules, for the secure world's sandbox."""
