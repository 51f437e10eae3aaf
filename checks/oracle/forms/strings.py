"""Loops that rewrite a string until a search fails. No step doubles its length."""

from checks.oracle.vocabulary import Driver, Form

REWRITES = [
    "text = text.Remove(at, 1);",
    "text = text.Remove(at, $c - 1);",
    "text = text.Remove(at);",
    'text = text.Remove(at, 1).Insert(at, "b");',
    'text = text.Remove(at, 1).Insert(at, "ab");',
    'text = text.Insert(at, "b");',
    "text = text.Substring(at);",
    "text = text.Substring(at + 1);",
    "text = text.Substring(0, at);",
    "text = text.Substring(0, at + 1);",
    "text = text.Substring(0, at) + text.Substring(at + 1);",
    "text = text.Substring(0, at) + text.Substring(at);",
    "text = text[..at] + 'a' + text[(at + 1)..];",
    "text = text[(at + 1)..] + text[at];",
    "text = text[(at + 1)..] + $v;",
]
REPLACEMENTS = [
    'text = text.Replace("aa", "a");',
    'text = text.Replace("a", "");',
    'text = text.Replace("ab", "ba");',
    'text = text.Replace("a", "ab");',
    'text = text.Replace("b", "");',
    "text = text.Replace('a', 'b');",
    'text.Replace("a", "");',
    "text = text.TrimStart('a');",
    "text = text.Substring(1);",
    "text = text.Substring(1) + text[0];",
]
ONWARDS = [f"{rewrite} at += $c;" for rewrite in REWRITES[:6]] + ["at++;", "at += part.Length;"]
ONWARDS += ["text = text.Insert(at, part); at += part.Length;"]
ONWARDS += ["text = text.Insert(at, part); at += part.Length + 1;"]
ONWARDS += ["text = text.Remove(at, part.Length);"]

STRINGS = Form(
    "strings",
    [
        Driver("(at = text.IndexOf('a')) >= 0", REWRITES + REPLACEMENTS),
        Driver('(at = text.IndexOf("ab")) != -1', REWRITES + REPLACEMENTS),
        Driver("(at = text.LastIndexOf('a')) > 0", REWRITES),
        Driver("(at = text.IndexOf(part)) >= 0", [*REWRITES, *ONWARDS[-1:] * 5]),
        Driver("(at = text.IndexOf('a', at)) >= 0", ONWARDS),
        Driver("(at = text.IndexOf(part, at, StringComparison.Ordinal)) >= 0", ONWARDS),
        Driver("at < text.Length", ONWARDS),
        Driver('text.Contains("aa")', REPLACEMENTS),
        Driver("text.StartsWith(part)", [*REPLACEMENTS, "text = text.Substring(part.Length);"]),
        Driver(
            "text.Length < $c + 4",
            ['text += "a";', "text += part;", "text = $v + text;", "text = text.PadLeft($c);"],
        ),
    ],
    conditions=["flag", "$v == $c", "text[0] == 'a'", "part.Length == 0"],
    noise=["total++;", "at = 0;", "text = text.Trim();", 'text += "a";', "text = part + text;"],
    frame='int at = 0; string part = flag ? "a" : "";\n$loops',
    has_one_loop=True,
    pass_weight="1 + (text?.Length ?? 0) / 8",
)
