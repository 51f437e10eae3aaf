"""Picks the helper classes of one program from those that its form offers.

They are written as C#, in which members of one name are alternatives. The first is the sound one, and
the others are other ways to write it or to get it wrong. A class starts at the margin, a member is
indented once, and a loop starts a line and has braces.
"""

import re
from random import Random

CLASS = re.compile(r"^(\S.*?(?:class|interface|struct) (\w+).*)\n\{\n((?: .*\n)*)\}", re.MULTILINE)
MEMBER = re.compile(r"^    \S.*\n(?:     .*\n)*", re.MULTILINE)
MEMBER_NAME = re.compile(r"(\w+)(?:\(| =| \{|;)")
LOOP_HEADER = re.compile(r"(?:while|for) \(.*?\) \{")


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def pick_helpers(random: Random, offered: str, user: str) -> list[str]:
    """Gives the lines of the classes and members that the code `user` needs."""
    classes = {
        name: (header, pick_members(random, body)) for header, name, body in CLASS.findall(offered)
    }
    lines: list[str] = []
    while True:
        used = words_of("\n".join([user, *lines]))
        text = ""
        for name, (header, members) in classes.items():
            if name in used:
                kept = "".join(code for member, code in members.items() if member in used)
                text += f"{header} {{\n{kept}}}\n"
        if text.splitlines() == lines:
            return [LOOP_HEADER.sub(r"/*start*/ \g<0> /*pass*/", line) for line in lines]
        lines = text.splitlines()


def pick_members(random: Random, body: str) -> dict[str, str]:
    alternatives: dict[str, list[str]] = {}
    for code in MEMBER.findall(body):
        alternatives.setdefault(MEMBER_NAME.findall(code)[0], []).append(code)
    return {
        name: random.choice([codes[0], random.choice(codes)])
        for name, codes in alternatives.items()
    }
