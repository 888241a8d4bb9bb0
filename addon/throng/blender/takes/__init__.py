"""Bakes that are kept under names."""
