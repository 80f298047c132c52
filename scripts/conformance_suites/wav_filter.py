"""A MATLAB filter, in each form, gives the convolution that is worked out here, and routes."""

import json
import math
import random
import re
import struct
import wave
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

from . import Check, Gen, expect, expect_each

RATE = 44_100
FORMS: dict[str, dict[str, str | int]] = {
    "direct": {"form": "direct"},
    "symmetric": {"form": "symmetric"},
    "da": {"form": "da"},
    "serial da": {"form": "da", "cycles_per_sample": 8},
}


def checks(data: Path) -> Iterator[Check]:
    path = data / "coefficients/matlab_hex16.coe"
    for name, keys in FORMS.items():
        yield (
            f"{path.name} filters a WAV file, in {name} form",
            partial(filters, path, keys),
        )
    yield f"{path.name} routes at its clock", partial(routes, path)


def read_taps(path: Path) -> list[int]:
    """The 16-bit two's complement words after `CoefData =`."""
    data = path.read_text(encoding="utf-8").lower().split("coefdata")[1].split(";")[0]
    words = re.findall("[0-9a-f]{4}", data)
    return [int.from_bytes(bytes.fromhex(word), "big", signed=True) for word in words]


def signal(taps: list[int]) -> list[int]:
    """A sweep, noise, and the samples that drive the output to each extreme."""
    sweep = [round(32767 * math.sin(math.pi * n * n / 40_000)) for n in range(20_000)]
    noise = random.Random(1).choices(range(-32768, 32768), k=5_000)
    highest = [32767 if tap >= 0 else -32768 for tap in reversed(taps)]
    return sweep + noise + highest + [~sample for sample in highest]


def convolve(taps: list[int], samples: list[int]) -> list[int]:
    return [
        sum(tap * samples[now - age] for age, tap in enumerate(taps[: now + 1]))
        for now in range(len(samples))
    ]


def write_wav(path: Path, samples: list[int]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


def read_wav(path: Path) -> tuple[int, int, list[int]]:
    """A mono file's rate, depth and samples. `wave` refuses deep files before Python 3.12."""
    content = path.read_bytes()
    rate, _, width, depth = struct.unpack_from(
        "<IIHH", content, content.index(b"fmt ") + 12
    )
    starts = range(content.index(b"data") + 8, len(content) - width + 1, width)
    return (
        rate,
        depth,
        [
            int.from_bytes(content[at : at + width], "little", signed=True)
            for at in starts
        ],
    )


def filters(path: Path, keys: dict[str, str | int], gen: Gen) -> None:
    taps = read_taps(path)
    samples = signal(taps)
    expected = convolve(taps, samples)
    write_wav(gen.folder / "x.wav", samples)
    design = gen.design(core="fir", coefficients=str(path), **keys)
    for output in ["y.txt", "y.wav"]:
        gen.run(
            "sim",
            design,
            "--engine",
            "verilator",
            "--input",
            "x.wav",
            "--output",
            output,
        )
    expect("the form", gen.manifest()["form"], keys["form"])
    expect_each(
        "y",
        [int(line) for line in (gen.folder / "y.txt").read_text().split()],
        expected,
    )

    rate, depth, audio = read_wav(gen.folder / "y.wav")
    scale = Fraction(2) ** (depth - gen.manifest()["streams"][1]["fields"][0]["bits"])
    expect("the WAV file's rate", rate, RATE)
    expect_each("the WAV file's y", audio, [round(value * scale) for value in expected])


def routes(path: Path, gen: Gen) -> None:
    design = gen.design(core="fir", coefficients=str(path))
    clock = json.loads(gen.run("synth", design, "--json").stdout)["clock"]
    expect(
        f"whether {clock['routed_mhz']} MHz is enough",
        clock["routed_mhz"] >= clock["asked_mhz"],
        True,
    )
