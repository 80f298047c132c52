"""Coefficient files from other tools give the taps that their index lists."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import Check, Gen, expect, expect_each


def checks(data: Path) -> Iterator[Check]:
    folder = data / "coefficients"
    with (folder / "SOURCES.tsv").open(encoding="utf-8", newline="") as index:
        for row in csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE):
            path = folder / row["file"]
            if row["notes"].startswith("SHOULD BE REFUSED"):
                yield f"{path.name} is refused", partial(is_refused, path)
            else:
                yield (
                    f"{path.name} gives the listed taps",
                    partial(gives_taps, path, row),
                )
    short, long = folder / "reference_64.txt", folder / "reference_4096.txt"
    yield f"{short.name} passes in Verilator", partial(reference, short, "sim")
    yield f"{long.name} builds", partial(reference, long, "build")


def is_refused(path: Path, gen: Gen) -> None:
    ran = gen.run("build", gen.design(core="fir", coefficients=str(path)), status=2)
    expect("whether the error names the file", path.name in ran.stderr, True)


def gives_taps(path: Path, row: dict[str, str], gen: Gen) -> None:
    channel = {"coefficient_channel": 0} if path.suffix == ".wav" else {}
    gen.run("build", gen.design(core="fir", coefficients=str(path), **channel))
    taps = gen.manifest()["coefficients"]
    figures = {"taps": len(taps), "first": taps[0], "last": taps[-1], "sum": sum(taps)}
    for column, figure in figures.items():
        expect(column, figure, int(row[column]))


def reference(path: Path, command: str, gen: Gen) -> None:
    gen.run(command, gen.design(core="fir", coefficients=str(path)))
    taps = [int(word) for word in path.read_text(encoding="utf-8").split()]
    expect_each("h", gen.manifest()["coefficients"], taps)
