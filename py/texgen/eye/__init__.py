"""Breeding by eye: children for a person to choose from, with no target and no fitness.

A material that has a recipe is varied through it, in `materials`. Any other texture is varied as a
formula, in `formulas`. `colours` serves both.
"""
