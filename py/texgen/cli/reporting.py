def report() -> None:
    """Turn a run or an experiment into a page."""
