"""Curves as roads, and the surface made from them."""
