"""Builds and runs test suites that others wrote. docs/outside-suites.md is the manual."""
