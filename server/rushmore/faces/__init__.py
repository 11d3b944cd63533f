"""The sealed table of names that the faces service reads."""
