"""The entry point that Blender loads. The package itself is in addon/throng."""

from .addon.throng import register, unregister

__all__ = ["register", "unregister"]
