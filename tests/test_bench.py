import json
from pathlib import Path


def test_every_part_of_the_benchmark_runs(cli, target):
    Path("trees.txt").write_text("sin(mul(x, y))\n\nadd(x, pow(y, x))\n")
    done = cli("bench", "--quick", "--json", "--trees", "trees.txt", "--target", target)
    rows = [row for table in json.loads(done.stdout)["tables"] for row in table["rows"]]
    assert {row["back end"] for row in rows if "back end" in row} == {"numpy", "tape", "jit"}
    assert {"direct", "wavelet", "entropy"} <= {row.get("measure") for row in rows}
    assert any("pays from a side of (px)" in row for row in rows)
