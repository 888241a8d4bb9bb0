"""Everything that works without Blender. Nothing here imports bpy."""
