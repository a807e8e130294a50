"""Knobs, by which a texture is art-directed.

`naming` lists the numbers that could be knobs, `probing` measures them, and `wiring` connects the
chosen ones to a formula, which it holds as `terms`. `panel` is the public face.
"""
