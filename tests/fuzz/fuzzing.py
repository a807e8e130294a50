"""Damage for texts, bytes and documents, and the loop that feeds it to texgen."""

import copy
import math
import os
import random
import signal
import time
import traceback
from itertools import count
from pathlib import Path

from texgen import TexgenError

SECONDS = float(os.environ.get("TEXGEN_FUZZ_SECONDS", "10"))  # of CPU time, for each target
FIRST_SEED = int(os.environ.get("TEXGEN_FUZZ_SEED", "0"))
PATIENCE = 30  # CPU seconds for one input

NUMBERS = [0, 1, -1, 2, 3, 255, 4097, 2**31, 2**63, -(2**63), 10**30, 0.0, 0.5, -0.5, 1e-30, 1e38]
NUMBERS += [1e308, -1e308, 5e-324, math.inf, -math.inf, math.nan]
WORDS = ["", " ", "x", "é", "\0", "\n", "\ud800", "../a", "`", "٣", "²", "a" * 5000, "9" * 5000]
AWKWARD = [*NUMBERS, *WORDS, True, None, [], [[]], {}, [{}], {"name": []}, {"": 0}]
PIECES = [*"(),.-+e%x=\"'[]{}#\\ \r", *WORDS, *map(str, NUMBERS)]


def damaged_text(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, source = rng.randint(0, len(text)), rng.randint(0, len(text))
        piece = rng.choice(["", rng.choice(PIECES), text[source : source + rng.randint(1, 20)]])
        text = text[:at] + piece + text[at + rng.choice([0, 0, 1, 3]) :]
    return text


def damaged_bytes(data, rng):
    if not data or rng.random() < 0.1:
        return data[: rng.randint(0, len(data))]
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        piece = rng.choice([rng.randbytes(1), b"\0" * 4, b"\xff" * 8, b"\xf0\x7f"])
        at = rng.randrange(len(data))
        data[at : at + len(piece)] = piece[: len(data) - at]
    return bytes(data)


def _places(document):
    for key in document if isinstance(document, dict) else range(len(document)):
        yield document, key
        if isinstance(document[key], dict | list):
            yield from _places(document[key])


def damaged_document(document, rng):
    """A copy of nested lists and dicts, with a value or two lost, moved or replaced."""
    document = copy.deepcopy(document)
    for _ in range(rng.choice([1, 1, 2])):
        places = list(_places(document))
        # Keys are picked as often as the items of long lists.
        keys = [place for place in places if isinstance(place[0], dict)]
        (owner, key), (other, other_key) = (
            rng.choice(rng.choice([keys, places])),
            rng.choice(places),
        )
        value, way = owner[key], rng.random()
        if way < 0.1:
            del owner[key]
        elif way < 0.2:
            owner[key] = copy.deepcopy(other[other_key])
        elif way < 0.4:
            owner[key] = copy.deepcopy(rng.choice(AWKWARD))
        elif isinstance(value, bool):
            owner[key] = not value
        elif isinstance(value, int | float):
            owner[key] = rng.choice(NUMBERS)
        elif isinstance(value, str):
            owner[key] = damaged_text(value, rng)
        elif isinstance(value, bytes):
            owner[key] = damaged_bytes(value, rng)
        elif isinstance(value, list):
            owner[key] = rng.choice([value + copy.deepcopy(value), value[:1], value[::-1], []])
    return document


def _give_up(*_):
    raise RuntimeError(f"no answer within {PATIENCE} CPU seconds")


def fuzz(attempt):
    """Call `attempt(rng)` until time is up. It may raise a `TexgenError`, and nothing else."""
    faults, accepted, end = {}, 0, time.process_time() + SECONDS
    signal.signal(signal.SIGPROF, _give_up)
    for seed in count(FIRST_SEED):
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            attempt(random.Random(seed))
            accepted += 1
        except TexgenError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [at for at in frames if "texgen" in Path(at.filename).parts] or frames
            place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
            faults.setdefault(place, f"seed {seed}, {place}: {error!r:.200}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() > end:
            break
    print(f"{seed - FIRST_SEED + 1:,} inputs, of which {accepted:,} were accepted")
    assert not faults, "\n".join(faults.values())
