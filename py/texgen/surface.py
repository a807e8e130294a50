"""A texture's own colour and its height, each as a texture. docs/maps.md gives the method."""

from dataclasses import replace

from .graph import Graph
from .texture import LUMA, Texture


def _without_light(graph: Graph) -> list[str]:
    lit = {name: call.arguments[0] for name, call in graph.calls.items() if call.op == "light"}
    return graph.substituted(graph.outputs, lit)


def _luma(graph: Graph, channels: list[str]) -> str:
    total = "0"
    for channel, weight in zip(channels, LUMA if len(channels) == 3 else (1,), strict=True):
        total = graph.call("layer", total, graph.call("linstep", channel, 0, 1), weight)
    return total


def unlit(texture: Texture) -> Texture:
    """The base colour: the texture without the shading of its `light` ops."""
    graph = Graph(texture.genome)
    return replace(texture, genome=graph.genome(_without_light(graph)))


def height(texture: Texture) -> Texture:
    """A grey texture from 0, the lowest, to 1."""
    graph = Graph(texture.baked)
    return Texture(graph.genome([_luma(graph, _without_light(graph))]), aspect=texture.aspect)
