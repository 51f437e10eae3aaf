"""Grafts a random loop or recursion, which mostly runs, onto a certificate's facts.

Real certificates seldom wrap, alias or forget. These do, and what they compute is kept, so the
steps state it and both checkers must arrive at the same values.
"""

from copy import deepcopy
from random import Random

from checker.cddl import GRAMMAR, Data, Named
from checker.faults import Refusal
from checker.replay import replay
from checker.values import RANGES

from .repair import PATIENCE, rewrite_steps
from .structure import EDGES, TEXTS, Mutator

_WRITING = ("call", "input", "anything")
BOX, FROZEN = "graft.Box", "graft.Frozen"
SPAN = {"line": 1, "column": 1, "end_line": 1, "end_column": 2}


def block(ops: list[Data], exit_: Data, handler: Data = None) -> Data:
    return {"ops": ops, "exit": exit_, "handler": handler}


def method(name: str, n_parameters: int, types: list[Data], blocks: list[Data]) -> Data:
    return {
        "name": name,
        "origin": "source",
        "n_parameters": n_parameters,
        "locals": types,
        "blocks": blocks,
        "loops": [],
    }


def cite(units: list[Data], *added: Data, key: str = "name") -> None:
    units += added
    units.sort(key=lambda unit: unit[key].encode())


def cite_classes(facts: Data) -> None:
    for name in (BOX, FROZEN):
        unit = {"name": name, "supertypes": ["graft"], "concrete": True}
        cite(facts["classes"], unit | {"immutable": name == FROZEN})


class Coder:
    """Writes random operations over three integers, three objects, an address and an `any`."""

    def __init__(self, random: Random, body: Data, types: list[Data]) -> None:
        self.random = random
        self.mutator = Mutator(random, body)
        first = len(types)
        self.numbers = [first, first + 1, first + 2]
        self.objects = [first + 3, first + 4, first + 5]
        self.address, self.spare = first + 6, first + 7
        types += [{"int": random.choice(sorted(RANGES))} for _ in self.numbers]
        types += [{"ref": "graft"}] * len(self.objects) + ["address", "any"]

    def number(self) -> Data:
        constant = {"int": self.random.choice([*EDGES, *range(1, 60)])}
        return self.random.choice([constant, {"local": self.random.choice(self.numbers)}])

    def object(self) -> Data:
        return {"local": self.random.choice(self.objects)}

    def operand(self) -> Data:
        rare = ["null", {"local": self.address}, {"local": self.spare}]
        return self.random.choice([self.number(), self.object(), self.random.choice(rare)])

    def place(self) -> Data:
        pick = self.random.choice
        return pick(
            [
                {"field": [pick(self.objects), pick("ab")]},
                {"field": [pick(self.objects), pick("ab")]},
                {"element": [pick(self.objects), pick([{"int": 0}, {"int": 1}, self.number()])]},
                pick([{"static": "graft"}, {"length": pick(self.objects)}]),
                pick([{"deref": self.address}, {"local": self.spare}]),
            ]
        )

    def allocation(self, result: int) -> Data:
        pick = self.random.choice
        length = pick([{"int": 0}, {"int": 2}, {"int": 2**31 - 1}, self.number()])
        return pick(
            [
                {"new": [result, pick([BOX, BOX, FROZEN])]},
                {"new_array": [result, BOX, length, pick([None, "null", self.number()])]},
                {"new_text": [result, FROZEN, pick(TEXTS)]},
            ]
        )

    def outside(self, result: int, name: str) -> Data:
        effect = self.mutator.invent(GRAMMAR["effect"])
        arguments = [self.random.choice([self.object(), self.operand()]) for _ in range(2)]
        return {"outside": [result, effect, name, arguments[: self.random.randint(0, 2)]]}

    def op(self) -> Data:
        pick = self.random.choice
        result = pick(self.numbers)
        operator = self.mutator.invent(GRAMMAR["binary-op"])
        equality = [self.operand(), pick(["eq", "ne"]), self.operand()]
        test = pick([equality, [self.number(), pick(["lt", "le"]), self.number()]])
        return pick(
            [
                {"binary": [result, operator, self.number(), self.number()]},
                {"binary": [result, operator, self.number(), self.number()]},
                {"convert": [result, self.number()]},
                {"compare": [result, test]},
                {"is": [result, self.operand(), pick([BOX, FROZEN, "graft"])]},
                {"move": [pick(self.objects), self.object()]},
                {"load": [pick([self.spare, result, pick(self.objects)]), self.place()]},
                {"store": [self.place(), self.operand()]},
                {"store": [self.place(), self.operand()]},
                {"address_of": [self.address, self.place()]},
                self.allocation(pick(self.objects)),
                pick([{"assume": test}, {"expect": test}, {"require": [test, BOX]}]),
                self.mutator.invent(Named("op")),
            ]
        )


def graft(random: Random, body: Data) -> None:
    """Replaces the certificate's loop or recursion by a random one, in a method of its own."""
    cite_classes(body["facts"])
    main = method("graft.Main", 8, [], [])
    coder = Coder(random, body, main["locals"])
    helper = method("graft.Help", 8, deepcopy(main["locals"]), [])
    cite(body["facts"]["methods"], main, helper)
    is_loop = random.random() < 0.7
    arguments = [{"local": local} for local in range(8)]

    ending = random.choice(
        [{"return": coder.operand()}, {"return": None}, {"throw": coder.object()}]
    )
    helper["blocks"] = [block([], ending)]
    again = [] if is_loop else [{"call": [None, main["name"], arguments]}]
    # Blocks 1 and 2 are the loop, and block 3 catches what they throw.
    main["blocks"] = [
        block([], {"jump": 1}),
        block([], {"jump": 2}, random.choice([None, [3, coder.spare], [3, coder.objects[0]]])),
        block(again, {"jump": 1}),
        block([], {"jump": 2}),
    ]
    measures = [coder.mutator.invent(GRAMMAR["measure"]) for _ in range(random.randrange(4))]
    main["loops"] = [{"key": "k", "head": 1, "blocks": [1, 2, 3], "measures": measures}]
    body["witness"] = witness = {
        "entry": main["name"],
        "arguments": [{"int": 1}, {"int": 0}, "unknown", *({"ref": n} for n in (1, 2, 3))]
        + [{"address": [1, {"field": "a"}]}, "null"],
        "objects": [BOX, BOX, random.choice([BOX, FROZEN])],
        "cells": random.choice([[], [[[2, {"field": "b"}], {"ref": 3}]]]),
        "answers": [],
        "head": {"method": main["name"], "loop_index": 0 if is_loop else None},
        "arrival": 1,
        "kept": [[4, {"local": local}] for local in (0, 1, 3, 4, 5, 6, 7)],
        "queries": [],
        "n_rounds": random.choice([1, 1, 2, 3]),
    }
    # If the code below is stuck, these steps add no second fault.
    rewrite_steps(body)
    stem, cycle = main["blocks"][0]["ops"], main["blocks"][1]["ops"]
    for _ in range(random.randint(1, 3)):
        if random.random() < 0.6:
            _add_outside(random, coder, witness, stem if is_loop else None, cycle)
    for _ in range(random.randint(0, 2)):
        result = random.choice([None, coder.spare, coder.spare, *coder.numbers])
        cycle.append({"call": [result, helper["name"], arguments]})
    for _ in range(random.randint(2, 14)):
        ops = random.choice([stem, stem, cycle, cycle, helper["blocks"][0]["ops"]])
        was_running = _runs(body)
        at = random.randint(0, len(ops))
        ops.insert(at, coder.op())
        if was_running and random.random() < 0.93 and not _runs(body):
            del ops[at]
    cite(body["sources"], _source(random, main), _source(random, helper), key="method")


def _add_outside(random: Random, coder: Coder, witness: Data, stem: Data, cycle: Data) -> None:
    """Adds an outside operation to the cycle, and perhaps to the stem and the queries."""
    op = coder.outside(coder.spare, random.choice(["graft.p", "graft.q"]))
    _, effect, name, operands = op["outside"]
    values: list[Data] = [{"int": 0}, {"int": 0}, {"int": 1}, {"ref": 2}, "null", "unknown"]
    value = random.choice(values)
    if effect != "anything" or random.random() < 0.2:
        cycle.append(op)
    arguments = [witness["arguments"][o["local"]] if "local" in o else o for o in operands]
    if stem is not None and random.random() < 0.7:
        writes = [
            [[argument["ref"], {"field": "a"}], random.choice(values)]
            for argument in arguments
            if "ref" in argument and random.random() < (0.5 if effect in _WRITING else 0.05)
        ]
        stem.append(deepcopy(op))
        witness["answers"].append({"value": value, "writes": writes})
    if random.random() < (0.9 if effect in ("query", "choice") else 0.1):
        value = random.choice([value, value, value, {"int": 1}])
        witness["queries"].append({"name": name, "arguments": arguments, "value": value})


def _runs(body: Data) -> bool:
    try:
        replay(body, PATIENCE)
    except Refusal:
        return False
    return True


def _source(random: Random, unit: Data) -> Data:
    """A source with up to enough marks to overflow the flow and the route."""
    most = random.choice([1, 3, 12])
    marks = [
        {
            "block": index,
            "op": op,
            "span": SPAN | {"line": random.randint(1, 99), "end_line": 99},
            "text": f"{index}.{op}",
            "kind": random.choice(["branch", "jump", "call", "call", "return", "throw", "catch"]),
        }
        for index, code in enumerate(unit["blocks"])
        for op in range(len(code["ops"]) + 1)
        for _ in range(random.randint(0, most))
    ]
    return {
        "method": unit["name"],
        "title": unit["name"],
        "path": unit["name"] + ".cs",
        "span": SPAN,
        "loops": [SPAN | {"line": 7, "end_line": 7}] * len(unit["loops"]),
        "locals": [],
        "marks": marks,
    }
