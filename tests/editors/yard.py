"""Builds a small level in Blender, and exports it in each form: blender -b -P yard.py -- FOLDER

In glTF's axes, the ground is from (0, 0) to (20, 12). Two walls that share one mesh leave a gap at z = 5 to 7
along x = 10, and a mirrored ramp leads up to a deck that is 2 high.
"""
import math
import sys

import bpy

folder = sys.argv[sys.argv.index("--") + 1]
bpy.ops.wm.read_factory_settings(use_empty=True)


def add(name, mesh=None, location=(0, 0, 0), parent=None):
    thing = bpy.data.objects.new(name, mesh)
    thing.location = location
    thing.parent = parent
    bpy.context.scene.collection.objects.link(thing)
    return thing


def make_mesh(name, vertices, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh


def make_square(name, width, depth, rise=0):
    return make_mesh(name, [(0, 0, 0), (0, -depth, 0), (width, -depth, rise), (width, 0, rise)], [(0, 1, 2, 3)])


add("Ground", make_square("Ground", 20, 12))

pond = add("Pond", make_square("Pond", 4, 3), (2, -8, 0))
pond.data.materials.append(bpy.data.materials.new("Water"))

corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
cube = make_mesh("Cube", corners, [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
walls = add("Walls", None, (10, -6, 0))
walls.rotation_euler = (0, 0, math.pi / 2)
for side in (-3.5, 3.5):
    add("Wall", cube, (side, 0, 0), walls).scale = (5, 1, 4)

add("Ramp", make_square("Ramp", 4, 3, 2), (19, 0, 0)).scale = (-1, 1, 1)
add("Deck", make_square("Deck", 3, 3), (12, 0, 2))

guard = add("Sentry", None, (3, -3, 0))
guard.rotation_euler = (0, 0, math.pi / 2)
guard["behaviour"] = "guard"
guard["speed"] = 1.5
guard["lives"] = 3
add("Armour", cube, (0, 0, 0), guard).scale = (2, 2, 2)

for name, form in (("yard.glb", "GLB"), ("yard.gltf", "GLTF_SEPARATE"), ("embedded.gltf", "GLTF_EMBEDDED")):
    bpy.ops.export_scene.gltf(filepath=folder + "/" + name, export_format=form, export_extras=True)
