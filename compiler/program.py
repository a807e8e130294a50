"""A lowered texture, as the dialects read it. include/program.h is the same thing in C."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    """What a value depends on, and so how often it is computed."""

    CONSTANT = 0
    X = 1
    Y = 2
    PIXEL = 3


class Register(NamedTuple):
    """Each level has its own registers. Number 0 of the first three holds t, x and y."""

    level: Level
    number: int


class Instruction(NamedTuple):
    step: str
    result: Register
    operands: tuple[Register, ...]


@dataclass(frozen=True)
class Structure:
    """A program without its constants: textures that differ only in numbers share one."""

    instructions: tuple[Instruction, ...]  # level by level, in the order of `Level`
    outputs: tuple[Register, ...]

    def section(self, level: Level) -> list[Instruction]:
        return [at for at in self.instructions if at.result.level == level]


@dataclass(frozen=True)
class Program:
    structure: Structure
    constants: tuple[float, ...]  # they fill the constant registers from number 1
