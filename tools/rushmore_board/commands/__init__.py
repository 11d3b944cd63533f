"""The entry points of the Makefile and of board/run."""
