"""What suites share. A suite is a module here with `checks(data: Path) -> Iterator[Check]`."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent.parent


def build_gen() -> Path:
    """Installs the tools, builds `gen`, and says where cargo put it."""
    subprocess.run([CHECKOUT / "scripts/setup"], check=True, stdout=sys.stderr)
    command = [
        "cargo",
        "build",
        "--bin",
        "gen",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(
        command, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, text=True
    )
    messages = map(json.loads, built.stdout.splitlines())
    return next(
        Path(message["executable"]) for message in messages if message.get("executable")
    )


class Mismatch(Exception):
    """`gen` did not do what the public file says that it should."""


@dataclass(frozen=True)
class Gen:
    """The program, and an empty folder to run it in."""

    program: Path
    folder: Path

    def design(self, **keys: str | int) -> str:
        """Writes a design file, and gives its name."""
        lines = (
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in keys.items()
        )
        (self.folder / "dut.toml").write_text("".join(lines), encoding="utf-8")
        return "dut.toml"

    def run(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [str(self.program), *arguments]
        ran = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False
        )
        if ran.returncode != status:
            raise Mismatch(
                f"gen {arguments[0]} exited {ran.returncode}, not {status}\n{ran.stderr}"
            )
        return ran

    def manifest(self) -> Any:
        return json.loads(
            (self.folder / "hdl-out/dut/manifest.json").read_text(encoding="utf-8")
        )


Check = tuple[str, Callable[[Gen], None]]


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Mismatch(f"{what} is {actual!r}, expected {expected!r}")


def expect_each(what: str, actual: list[int], expected: list[int]) -> None:
    expect(f"the length of {what}", len(actual), len(expected))
    for index, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        expect(f"{what}[{index}]", got, wanted)
