"""The genome of a material: what each of its numbers means, and the ranges of each style."""
