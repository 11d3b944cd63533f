"""Signing apps: what Linux maps of an executable, and the manifest that measures it."""
