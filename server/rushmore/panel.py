"""The board's panel."""

WIDTH = 1280
HEIGHT = 800
