"""Textures for other programs. `formats` has a row for each export format."""
