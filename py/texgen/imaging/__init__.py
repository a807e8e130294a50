"""Image files and photos, as arrays of pixels. Nothing here knows of textures."""
