"""Taking Throng's models out of the scene that a population is appended to.

They are in no collection, and Blender puts every such object that comes along into the open scene.
"""

import bpy
from bpy.app.handlers import persistent

from .agents.fixes import every_fix


@persistent
def _after_import(context: bpy.types.BlendImportContext) -> None:
    imported = {item.id for item in context.import_items}
    along = {item.id for item in context.import_items if "INDIRECT_USAGE" in item.import_info}
    objects = [own for own in imported if isinstance(own, bpy.types.Object)]
    copies = {own.copy for obj in objects for fix in every_fix(obj) for own in fix.copies}
    models = {obj for obj in objects if obj in along and (obj in copies or obj.name.startswith("Throng "))}
    holders = [own for own in bpy.data.collections if own not in imported]
    holders += [scene.collection for scene in bpy.data.scenes if scene not in imported]
    for holder in (own for own in holders if own.is_editable):
        for obj in models.intersection(holder.objects):
            holder.objects.unlink(obj)


HANDLERS = {"blend_import_post": _after_import}
