"""Builds our own code, for the board and for this machine."""
