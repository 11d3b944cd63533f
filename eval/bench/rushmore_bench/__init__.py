"""`make bench`: the display's speed, in guest instructions. docs/display.md gives the method."""
