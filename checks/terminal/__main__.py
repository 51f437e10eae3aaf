"""Runs prg-prove on a pseudo-terminal, where it has colours and a progress bar."""

import os
import pty
import re
import select
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.product import copy_examples, tool

COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
CLEAR_LINE = b"\x1b[2K"
PATIENCE_SECONDS = 60


class Terminal(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        copy_examples(self.folder)

    def start(self, path: str, **variables: str) -> int:
        """Gives the terminal's other end."""
        screen, device = pty.openpty()
        process = subprocess.Popen(
            [tool("prg-prove"), path],
            cwd=self.folder,
            env={"TERM": "xterm-256color", **variables},
            stdout=device,
            stderr=device,
        )
        os.close(device)
        self.addCleanup(os.close, screen)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return screen

    def read_until(self, screen: int, wanted: bytes) -> bytes:
        shown = b""
        while wanted not in shown:
            self.assertTrue(select.select([screen], [], [], PATIENCE_SECONDS)[0], shown)
            shown += os.read(screen, 1 << 16)
        return shown

    def test_colour_is_all_that_no_color_removes(self) -> None:
        coloured = self.read_until(self.start("examples"), b"3 findings\r\n")
        plain = self.read_until(self.start("examples", NO_COLOR="1"), b"3 findings\r\n")
        # A busy machine may have shown the bar first.
        coloured, plain = (shown.split(CLEAR_LINE)[-1] for shown in (coloured, plain))
        self.assertRegex(coloured, COLOUR)
        self.assertEqual(COLOUR.sub(b"", coloured), plain)

    def test_a_long_run_shows_a_bar_and_then_clears_it(self) -> None:
        """The input is a pipe, so the run lasts until this test has seen the bar."""
        os.mkfifo(self.folder / "slow.json")
        screen = self.start("slow.json")
        self.read_until(screen, b"reading")
        document = '{"ownir_version": 0, "module": "App", "progress_loops": []}'
        (self.folder / "slow.json").write_text(document)
        rest = self.read_until(screen, b"0 findings\r\n")
        self.assertEqual(
            rest.split(CLEAR_LINE)[-1],
            b"1 file, 0 loops (0 stall, 0 progress, 0 skipped), 0 findings\r\n",
        )


unittest.main()
