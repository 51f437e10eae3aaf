"""Makes a random program from its number. About as many of them hang as end."""

import re
from dataclasses import dataclass
from random import Random

from checks.oracle import vocabulary

# The analysed text has these comments. In the text that runs, they become calls of the watchdog.
PROBES = {
    "/*start*/": "int passes{line} = 0;",
    "/*pass*/": "Watchdog.Pass(ref passes{line}, {line});",
    "/*enter*/": "Watchdog.Enter({line}); try {{",
    "/*leave*/": "}} finally {{ Watchdog.Leave(); }}",
}


@dataclass
class Program:
    name: str
    lines: list[str]
    # The parameters of each method that has a loop or recursion, without the receiver.
    parameters: list[str]

    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    def watched_text(self) -> str:
        text = ""
        for number, line in enumerate(self.lines, 1):
            watched = line
            for comment, call in PROBES.items():
                watched = watched.replace(comment, call.format(line=number))
            text += watched + "\n"
        return text


def generate(number: int) -> Program:
    return Generator(Random(number)).program(f"Program{number}")


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(header: str, lines: list[str]) -> list[str]:
    return [f"{header} {{".lstrip(), *indent(lines), "}"]


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.n_labels = 0

    def program(self, name: str) -> Program:
        members = self.recursion() if self.random.randrange(7) == 0 else self.looping_method()
        words = {"a", "b", *re.findall(r"\w+", "\n".join(members))}
        parameters = [name for name in vocabulary.PARAMETERS if name in words]
        declared = ", ".join(f"{vocabulary.PARAMETERS[name]} {name}" for name in parameters)
        others = "".join(f", {name}" for name in parameters if name not in ("a", "b"))
        members = [
            line.replace("$parameters", declared).replace("$others", others) for line in members
        ]
        return Program(
            name, block(f"public class {name}", ["public int Field;", *members]), parameters
        )

    def looping_method(self) -> list[str]:
        body = ["int total = 0;", "var pair = new Pair();"]
        if self.random.randrange(3) == 0:
            body.append(self.fill(f"if ({self.random.choice(vocabulary.CONDITIONS)}) return 0;"))
        body += self.noise() + self.loop(1)
        if self.random.randrange(6) == 0:
            body += self.loop(0)
        return block("public int Run($parameters)", [*body, "return total;"])

    def recursion(self) -> list[str]:
        names = self.random.choice([["Run"], ["Run"], ["Run", "Again"]])
        members = []
        for name, callee in zip(names, reversed(names), strict=True):
            first, second = (
                self.fill(f"{callee}({self.random.choice(vocabulary.ARGUMENTS)}$others)")
                for _ in range(2)
            )
            body = [self.fill(f"if ({self.random.choice(vocabulary.BASE_CASES)}) return 0;")]
            body += self.random.choice(
                [[], [], [f"if (b > 0) return {second};"], [f"if (a < b) {second};"]]
            )
            body.append(f"return {first};")
            members += [
                f"public int {name}($parameters) {{ /*enter*/",
                *indent(body),
                "/*leave*/ }",
            ]
        return members

    def loop(self, n_levels_left: int) -> list[str]:
        # A large number that wraps makes its loop end very late. So it is stepped only by a
        # method's first loop, and only after a test.
        is_first = n_levels_left > 0
        drivers = vocabulary.DRIVERS + (vocabulary.LARGE_DRIVERS if is_first else [])
        driver = self.random.choice(drivers)
        steps = self.random.choices(driver.steps, k=2)
        guard, step, other_step = self.fill("\n".join([driver.guard, *steps])).split("\n")
        inner = self.loop(0) if n_levels_left > 0 and self.random.randrange(5) == 0 else []
        body = self.noise() + self.placed(step, other_step) + self.noise()
        match self.random.randrange(8):
            case 0 if driver not in vocabulary.LARGE_DRIVERS:
                return ["/*start*/ do { /*pass*/", *indent(inner + body), f"}} while ({guard});"]
            case 1:
                header, body = "while (true)", [f"if (!({guard})) break;", *body]
            case 2 if re.fullmatch(r"(?!if|checked)[^;{]+;", step):
                header, body = (
                    f"for (; {guard}; {step[:-1]})",
                    self.noise() + self.placed("", other_step),
                )
            case 3:
                return self.goto_loop(guard, inner, body)
            case _:
                header = f"while ({guard})"
        return [f"/*start*/ {header} {{ /*pass*/", *indent(inner + body), "}"]

    def goto_loop(self, guard: str, inner: list[str], body: list[str]) -> list[str]:
        self.n_labels += 1
        again, done = f"again{self.n_labels}", f"done{self.n_labels}"
        body = [
            line.replace("continue;", f"goto {again};").replace("break;", f"goto {done};")
            for line in body
        ]
        start = [f"/*start*/ {again}: /*pass*/", f"if (!({guard})) goto {done};"]
        return [*start, *block("", inner + body), f"goto {again};", f"{done}: ;"]

    def placed(self, step: str, other_step: str) -> list[str]:
        """Puts a step where it may or may not be bypassed."""
        condition = self.fill(self.random.choice(vocabulary.CONDITIONS))
        risky = self.fill("Help.Check($v);")
        placements = [
            [step],
            [step],
            [step],
            [f"if ({condition}) continue;", step],
            [step, f"if ({condition}) continue;", *self.noise()],
            [f"if ({condition}) break;", step],
            [f"if ({condition}) {{ {step} }}"],
            [f"if ({condition}) {{ {step} }}", f"else {{ {other_step} }}"],
            [f"if ({condition}) {{ {other_step} continue; }}", step],
            [f"try {{ {risky} {step} }}", "catch (FormatException) { total++; }"],
            [f"try {{ {step} }}", "catch (ArgumentException) { total++; }"],
            [self.fill("switch ($v) { case 0: continue; case 1: return 1; }"), step],
        ]
        if "break;" not in step:
            placements.append([f"try {{ if ({condition}) continue; }}", f"finally {{ {step} }}"])
        return self.random.choice(placements)

    def noise(self) -> list[str]:
        if self.random.randrange(3) > 0:
            return []
        guard = self.random.choice(["", f"if ({self.random.choice(vocabulary.CONDITIONS)}) "])
        return [self.fill(guard + self.random.choice(vocabulary.NOISE))]

    def fill(self, template: str) -> str:
        first = self.random.choice(vocabulary.VARIABLES)
        second = self.random.choice([name for name in vocabulary.VARIABLES if name != first])
        constant = str(self.random.randint(1, 4))
        return template.replace("$v", first).replace("$w", second).replace("$c", constant)
