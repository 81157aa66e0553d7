"""What entries refer to: textures, materials, programs, paths and vertex buffers."""
