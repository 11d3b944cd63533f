"""The host side of Rushmore: a deployment's keys, signed apps and sealed content.

Importing this package loads nothing else, so that the command starts quickly.
"""
