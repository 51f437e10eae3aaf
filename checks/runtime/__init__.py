"""Runs C# methods on the real .NET runtime, with arguments described as the facts see them."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Thing:
    """An object of the facts. Fields go by their simple names, and what is absent is unknown."""

    kind: str
    identity: int = 0
    length: int | None = None
    elements: "dict[int, Argument]" = field(default_factory=dict)
    fields: "dict[str, Argument]" = field(default_factory=dict)

    @staticmethod
    def holding(kind: str, items: Sequence[int]) -> "Thing":
        return Thing(kind, length=len(items), elements=dict(enumerate(items)))


Argument = int | Thing | None


@dataclass
class Job:
    """A call. An instance method's receiver is its first argument."""

    owner: str
    method: str
    arguments: list[Argument]


def encode(value: object, enclosing: set[int]) -> object:
    """Gives JSON data. An object inside itself is only its identity, so links may form a ring."""
    match value:
        case Thing(identity=identity) if identity in enclosing:
            return {"identity": identity}
        case Thing() | Job():
            if isinstance(value, Thing) and value.identity != 0:
                enclosing = enclosing | {value.identity}
            return encode(vars(value), enclosing)
        case dict():
            return {key: encode(item, enclosing) for key, item in value.items()}
        case list():
            return [encode(item, enclosing) for item in value]
    return value


def split_handle(handle: str) -> tuple[str, str, list[str]]:
    """Gives the owner, the name and the parameter types of a method without generic parameters."""
    path, parameters = handle.removesuffix(")").split("(", 1)
    owner, name = path.rsplit(".", 1)
    return owner, name, parameters.split(",") if parameters else []


def simple_name(field_handle: str) -> str:
    return field_handle.rsplit(".", 1)[-1]


def stream(data: Sequence[int], chunk: int, position: int = 0) -> Thing:
    """A stream as the catalogue models it."""
    content = Thing.holding("System.Object", data)
    state = {"position": position, "length": len(data), "chunk": chunk, "wrote": 0}
    return Thing("System.IO.Stream", fields={"data": content, **state})


class Sdk:
    """Compiles and starts C# programs. It needs no package."""

    def __init__(self) -> None:
        on_path = Path(shutil.which("dotnet") or "dotnet").resolve().parent
        root = Path(os.environ.get("DOTNET_ROOT", on_path))
        compilers = sorted(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
        if not compilers:
            raise SystemExit("no .NET SDK: set DOTNET_ROOT to the folder that holds sdk/")
        self.compiler = compilers[-1]
        self.references = max(root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*"))
        self._dotnet = root / "dotnet"

    def compile(self, program: Path, *arguments: str | Path) -> None:
        options = ["-nologo", "-optimize", "-warn:0", f"-out:{program}"]
        options += [f"-r:{library}" for library in self.references.glob("*.dll")]
        self.start(self.compiler, *options, *arguments)
        version = self.references.name.removeprefix("net") + ".0"
        framework = {"name": "Microsoft.NETCore.App", "version": version}
        config = json.dumps({"runtimeOptions": {"framework": framework}})
        program.with_suffix(".runtimeconfig.json").write_text(config)

    def start(self, *arguments: str | Path, feed: str = "") -> str:
        environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        command = [self._dotnet, *arguments]
        done = subprocess.run(
            command, input=feed, capture_output=True, text=True, env=environment, check=False
        )
        if done.returncode != 0:
            raise SystemExit(f"{arguments[0]} failed:\n{done.stderr or done.stdout}")
        return done.stdout


class Runtime:
    """The sources, compiled together with the runner."""

    def __init__(self, sources: Sequence[Path], folder: Path) -> None:
        self._sdk = Sdk()
        self._program = folder / "runner.dll"
        self._sdk.compile(self._program, "-unsafe", *Path(__file__).parent.glob("*.cs"), *sources)

    def run(self, jobs: Sequence[Job]) -> list[str]:
        """Gives each outcome: `returns VALUE`, `throws CLASS`, or what Watchdog.cs says."""
        lines = "".join(json.dumps(encode(job, set())) + "\n" for job in jobs)
        return self._sdk.start(self._program, feed=lines).splitlines()
