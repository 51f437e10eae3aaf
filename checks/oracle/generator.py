"""Makes a random program from its number. About as many of them hang as end."""

import re
from dataclasses import dataclass
from random import Random

from checks.oracle import vocabulary
from checks.oracle.forms import FORMS, basic
from checks.oracle.helpers import pick_helpers, words_of
from checks.oracle.vocabulary import Form

# The analysed text has these comments. In the text that runs, they become calls of the watchdog.
PROBES = {
    "/*start*/": "int passes{line} = 0;",
    "/*pass*/": "Watchdog.Pass(ref passes{line}, {line}, {weight});",
    "/*enter*/": "Watchdog.Enter({line}); try {{",
    "/*leave*/": "}} finally {{ Watchdog.Leave(); }}",
}


@dataclass
class Program:
    # Its namespace, in which `Subject.Run` is where a random run starts.
    name: str
    form: Form
    lines: list[str]
    # The parameters of `Run`, without the receiver.
    parameters: list[str]

    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    def watched_text(self) -> str:
        text = ""
        for number, line in enumerate(self.lines, 1):
            watched = line
            for comment, call in PROBES.items():
                watched = watched.replace(
                    comment, call.format(line=number, weight=self.form.pass_weight)
                )
            text += watched + "\n"
        return text


def generate(number: int, form: Form | None = None) -> Program:
    return Generator(Random(number), form or FORMS[number % len(FORMS)]).program(number)


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(header: str, lines: list[str]) -> list[str]:
    return [f"{header} {{".lstrip(), *indent(lines), "}"]


class Generator:
    def __init__(self, random: Random, form: Form) -> None:
        self.random = random
        self.form = form
        self.n_labels = 0

    def program(self, number: int) -> Program:
        is_recursive = self.form is basic.BASIC and self.random.randrange(7) == 0
        members = self.recursion() if is_recursive else self.looping_method()
        words = {"a", "b", *words_of("\n".join(members))}
        parameters = [name for name in vocabulary.PARAMETERS if name in words]
        declared = ", ".join(f"{vocabulary.PARAMETERS[name]} {name}" for name in parameters)
        others = "".join(f", {name}" for name in parameters if name not in ("a", "b"))
        members = [
            line.replace("$parameters", declared).replace("$others", others) for line in members
        ]
        subject = "\n".join(block("public class Subject", ["public int Field;", *members]))
        subject, offered = (
            code.replace("$id", str(number)) for code in (subject, self.form.helpers)
        )
        classes = subject.splitlines() + pick_helpers(self.random, offered, subject)
        name = f"Program{number}"
        return Program(name, self.form, block(f"namespace {name}", classes), parameters)

    def looping_method(self) -> list[str]:
        body = ["int total = 0;", "var pair = new Pair();"]
        for line in self.form.frame.splitlines():
            body += self.loops() if line == "$loops" else [line]
        return block("public int Run($parameters)", [*body, "return total;"])

    def loops(self) -> list[str]:
        lines = []
        if self.random.randrange(3) == 0:
            lines.append(self.fill(f"if ({self.random.choice(self.form.conditions)}) return 0;"))
        lines += self.noise() + self.loop(is_first=True)
        if not self.form.has_one_loop and self.random.randrange(6) == 0:
            lines += self.loop(is_first=False)
        return lines

    def recursion(self) -> list[str]:
        names = self.random.choice([["Run"], ["Run"], ["Run", "Again"]])
        members = []
        for name, callee in zip(names, reversed(names), strict=True):
            first, second = (
                self.fill(f"{callee}({self.random.choice(basic.ARGUMENTS)}$others)")
                for _ in range(2)
            )
            body = [self.fill(f"if ({self.random.choice(basic.BASE_CASES)}) return 0;")]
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

    def loop(self, is_first: bool) -> list[str]:
        # A large number that wraps makes its loop end very late. So it is stepped only by a
        # method's first loop, and only after a test.
        large = basic.LARGE_DRIVERS if is_first and self.form is basic.BASIC else []
        driver = self.random.choice(self.form.drivers + large)
        pieces = [self.random.choice(driver.starts), driver.guard]
        pieces += self.random.choices(driver.steps, k=2)
        start, guard, step, other_step = self.fill("\n".join(pieces)).split("\n")
        nests = is_first and not self.form.has_one_loop and self.random.randrange(5) == 0
        inner = self.loop(is_first=False) if nests else []
        lines = self.shaped(guard, step, other_step, inner, may_test_last=driver not in large)
        return [start, *lines] if start else lines

    def shaped(
        self, guard: str, step: str, other_step: str, inner: list[str], may_test_last: bool
    ) -> list[str]:
        """Writes a loop in one of the ways that C# has."""
        body = self.noise() + self.placed(step, other_step) + self.noise()
        match self.random.randrange(8):
            case 0 if may_test_last:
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
        condition = self.fill(self.random.choice(self.form.conditions))
        risky = self.fill("Help.Check($v);")
        caught = self.random.choice(self.form.exceptions)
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
            [f"try {{ {step} }}", f"catch ({caught}) {{ total++; }}"],
            [self.fill("switch ($v) { case 0: continue; case 1: return 1; }"), step],
        ]
        if "break;" not in step:
            placements.append([f"try {{ if ({condition}) continue; }}", f"finally {{ {step} }}"])
        # The other forms have their faults in the steps and helpers, which a bypass would hide.
        if self.form is not basic.BASIC:
            placements += [[step]] * 8
        return self.random.choice(placements)

    def noise(self) -> list[str]:
        if self.random.randrange(3) > 0:
            return []
        guard = self.random.choice(["", f"if ({self.random.choice(self.form.conditions)}) "])
        return [self.fill(guard + self.random.choice(self.form.noise))]

    def fill(self, template: str) -> str:
        first = self.random.choice(vocabulary.VARIABLES)
        second = self.random.choice([name for name in vocabulary.VARIABLES if name != first])
        constant = str(self.random.randint(1, 4))
        return template.replace("$v", first).replace("$w", second).replace("$c", constant)
