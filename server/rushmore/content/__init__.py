"""Sealed content and its grant, as rushmore-core/include/display/content.h defines them."""
