"""The float core's Verilog gives Berkeley TestFloat's results and flags."""

import gzip
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import Check, Gen, Mismatch, expect

PACKING = {"f32": ">f", "f64": ">d"}
QUIET_NAN = {"f32": 0x7FC0_0000, "f64": 0x7FF8_0000_0000_0000}


def checks(data: Path) -> Iterator[Check]:
    paths = sorted((data / "testfloat").glob("*.txt.gz"))
    if not paths:
        raise FileNotFoundError(f"{data / 'testfloat'} holds no vectors")
    for path in paths:
        yield f"TestFloat {path.name} matches, with flags", partial(matches, path)


def keys_of(path: Path) -> dict[str, str]:
    """The design for a name such as `f32_mulAdd` or `f64_to_f32`."""
    format_name, op = path.name.split(".")[0].split("_", 1)
    if op.startswith("to_"):
        return {"format": format_name, "op": "convert", "to": op.removeprefix("to_")}
    return {"format": format_name, "op": "fma" if op == "mulAdd" else op}


def bits_of(text: str, format_name: str | None) -> int:
    """A cell of the output file, whose field is an integer or of this format."""
    if format_name is None or text.startswith("0x"):
        return int(text, 0)
    if text == "nan":
        return QUIET_NAN[format_name]
    return int.from_bytes(struct.pack(PACKING[format_name], float(text)), "big")


def matches(path: Path, gen: Gen) -> None:
    with gzip.open(path, "rt", encoding="ascii") as file:
        vectors = [line.split() for line in file]
    operands = (",".join(f"0x{word}" for word in vector[:-2]) for vector in vectors)
    (gen.folder / "x.csv").write_text("\n".join(operands), encoding="ascii")
    design = gen.design(core="float", flags=True, **keys_of(path))
    gen.run(
        "sim", design, "--engine", "verilator", "--input", "x.csv", "--output", "y.csv"
    )

    format_name = gen.manifest()["streams"][1]["fields"][0].get("float")
    lines = (gen.folder / "y.csv").read_text(encoding="ascii").split()
    expect("the number of results", len(lines), len(vectors))
    for vector, line in zip(vectors, lines, strict=True):
        result, flags = line.split(",")
        got = [bits_of(result, format_name), int(flags)]
        if got != [int(word, 16) for word in vector[-2:]]:
            raise Mismatch(f"{' '.join(vector)}: got {got[0]:X} {got[1]:02X}")
