"""Sealed content and its grant, as abi/include/abi/content.h defines them."""
