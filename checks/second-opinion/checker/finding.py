"""SPEC.md's "The finding": its place, flow, message and fingerprint."""

from dataclasses import dataclass, replace

from blake3 import blake3

from .cddl import Data
from .machine import Site
from .replay import Run, head_loop

_MAX_FLOW = 48
_MAX_ROUTE = 8
_OUTCOMES = {
    "true": "returned true",
    "false": "returned false",
    "zero": "returned 0",
    "positive": "returned a positive number",
    "negative": "returned a negative number",
    "null": "returned null",
    "returns": "returned",
    "throws": "threw",
}
_DIRECTIONS = {
    "decrease": ("decreases", "Remove/advance the item"),
    "increase": ("increases", "Advance '{}' on this path"),
    "change": ("changes", "Update '{}' on this path"),
}


@dataclass(frozen=True)
class FlowStep:
    path: str
    span: dict[str, int]
    depth: int
    label: str


@dataclass(frozen=True)
class Finding:
    rule: str
    path: str
    span: dict[str, int]
    method: str
    resource: str | None
    fingerprint: str
    message: str
    flow: list[FlowStep]


class _SideTable:
    def __init__(self, sources: Data) -> None:
        self.sources = {source["method"]: source for source in sources}

    def marks(self, site: Site) -> list[Data]:
        marks = self.sources[site.method]["marks"] if site.method in self.sources else []
        return [mark for mark in marks if (mark["block"], mark["op"]) == (site.block, site.op)]

    def call_mark(self, site: Site) -> Data:
        return next((mark for mark in self.marks(site) if mark["kind"] == "call"), None)

    def step(self, site: Site, mark: Data, depth: int, label: str) -> FlowStep:
        return FlowStep(self.sources[site.method]["path"], mark["span"], depth, label)


def finding_of(body: Data, run: Run) -> Finding:
    table = _SideTable(body["sources"])
    head = body["witness"]["head"]
    source = table.sources[head["method"]]
    loop = head_loop(body)
    route = _route(table, run)
    own = FlowStep(source["path"], source["span"], 0, "method entry")
    resource = None

    if loop is None:
        rule, key, first = "PRG002", "", own
        for site in run.cycle.open_calls():
            if mark := table.call_mark(site):
                own = table.step(site, mark, 0, "")
        last = ["re-enters in the same state"]
        message = (
            f"recursion can repeat without progress: the path method entry{route} -> method entry "
            f"re-enters '{source['title']}' in the same state. Change an argument or the state "
            "before the call, or call the member that was meant."
        )
    else:
        rule, key = "PRG001", loop["key"]
        own = replace(own, span=source["loops"][head["loop_index"]])
        measure = _measure(body["steps"], loop)
        resource = None if measure is None else measure["text"]
        opening, result, diagnosis = _loop_wording(measure, route, body["witness"], run)
        first = replace(own, label=opening)
        last = ["back-edge to the loop header", result]
        message = (
            f"loop can repeat without progress: {diagnosis}, break, or use a bounded retry policy."
        )

    identity = "\0".join([rule, source["path"], source["title"], key])
    return Finding(
        rule=rule,
        path=own.path,
        span=own.span,
        method=source["title"],
        resource=resource,
        fingerprint=blake3(identity.encode()).hexdigest()[:32],
        message=message,
        flow=[first, *_shorten(_flow(table, run)), *(replace(own, label=text) for text in last)],
    )


def _measure(steps: Data, loop: Data) -> Data:
    (guard,) = filter(None, (step["rule"].get("FACT.LOOP_GUARD") for step in steps))
    return None if guard["measure"] is None else loop["measures"][guard["measure"]]


def _loop_wording(measure: Data, route: str, witness: Data, run: Run) -> tuple[str, str, str]:
    """The flow's first and last labels, and the middle of the message."""
    path = f"the path loop header{route} -> loop header"
    if measure is None:
        fault = "neither changes what controls the loop nor exits it"
        hint = "Change that state on this path"
        return "loop header", "the state is unchanged", f"{path} {fault}. {hint}"
    text = measure["text"]
    verb, hint = _DIRECTIONS[measure["direction"]]
    if measure["block"] not in run.cycle.path:
        fault, result = f"neither tests '{text}' nor exits", "is never tested"
    elif witness["n_rounds"] == 1:
        fault, result = f"neither {verb} '{text}' nor exits", "is unchanged"
    else:
        fault = f"brings '{text}' back to an earlier value and never exits"
        result = "is back where it was"
    return (
        f"loop guard depends on '{text}'",
        f"'{text}' {result}",
        f"'{text}' controls the loop, but {path} {fault} the loop. {hint.format(text)}",
    )


def _route(table: _SideTable, run: Run) -> str:
    marks = [
        mark
        for site, outcome, depth in run.cycle.events.values()
        if depth == 0 and outcome is None
        for mark in table.marks(site)
        if mark["kind"] in ("branch", "jump")
    ]
    marks += filter(None, map(table.call_mark, run.cycle.open_calls()))
    texts = [mark["text"] for mark in marks]
    if len(texts) > _MAX_ROUTE:
        texts[_MAX_ROUTE // 2 : -_MAX_ROUTE // 2] = ["..."]
    return "".join(f" -> {text}" for text in texts)


def _flow(table: _SideTable, run: Run) -> list[FlowStep]:
    # Each step comes with its mark, unless it tells an outcome.
    flow: list[tuple[FlowStep, Data]] = []
    for site, outcome, depth in run.cycle.events.values():
        if outcome is None:
            for mark in table.marks(site):
                label = ("calls " if mark["kind"] == "call" else "") + mark["text"]
                flow.append((table.step(site, mark, depth, label), mark))
        elif mark := table.call_mark(site):
            if flow and flow[-1][1] is mark:
                flow.pop()
                if outcome == "returns":
                    continue
            label = f"{mark['text']} {_OUTCOMES[outcome]}"
            flow.append((table.step(site, mark, depth, label), None))
    return [step for step, _ in flow]


def _shorten(flow: list[FlowStep]) -> list[FlowStep]:
    if len(flow) > _MAX_FLOW:
        too_deep = sorted(step.depth for step in flow)[_MAX_FLOW]
        flow = [step for step in flow if step.depth < too_deep or step.depth == 0]
    if len(flow) > _MAX_FLOW:
        resumed, *rest = flow[-_MAX_FLOW // 2 :]
        flow = [*flow[: _MAX_FLOW // 2], replace(resumed, label=f"... {resumed.label}"), *rest]
    return flow
