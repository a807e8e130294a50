"""A texture as a surface, for material maps and lit shaders."""

from .heights import height, unlit

__all__ = ["height", "unlit"]
