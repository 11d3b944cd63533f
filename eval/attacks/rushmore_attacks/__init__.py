"""Runs each attack on the product, and again where its defence is absent."""
