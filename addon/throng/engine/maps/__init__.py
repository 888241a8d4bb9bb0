"""Readers that turn map files into roads."""
