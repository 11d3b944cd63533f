"""Fetches, patches, builds and caches the code that we did not write."""
