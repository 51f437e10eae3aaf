"""Uses report.html in headless Chromium as a reviewer would. Screenshots go to target/page/."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from playwright.sync_api import Browser, expect, sync_playwright

from checks.product import REPOSITORY, copy_examples, tool

SCREENSHOTS = REPOSITORY / "target/page"
MARKUP = "</script><img src=x onerror=alert(1)><!--"
MIXED = """class Mixed {
    void Counts(int n) { for (var i = 0; i < n; i++) { } }
    void Serves() { while (true) System.Threading.Thread.Sleep(1); }
    [OwnIgnore("on purpose")] int Size => Size;
#if NEVER
    void Old(int n) { while (n > 0) n--; }
#endif
}"""


class Report(unittest.TestCase):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=chromium)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.page = self.enterContext(self.browser.new_context(offline=True)).new_page()
        self.page.set_viewport_size({"width": 1440, "height": 900})
        self.surprises: list[str] = []
        self.page.on("pageerror", lambda error: self.surprises.append(str(error)))
        self.page.on("console", lambda message: self.surprises.append(message.text))

    def tearDown(self) -> None:
        self.assertEqual(self.surprises, [])

    def open(self, files: dict[str, str], code: int, path: str = ".") -> None:
        for name, text in files.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        command = [str(tool("prg-prove")), path]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        self.page.goto((self.folder / "prg-out/report.html").as_uri())

    def shoot(self, name: str) -> None:
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")

    def test_a_finding_is_walked_through_into_its_callee(self) -> None:
        copy_examples(self.folder)
        self.open({}, 1)
        page = self.page
        expect(page.locator("#finding-list a")).to_have_count(3)
        page.get_by_role("link", name="NodeParser.cs:11").click()
        expect(page.locator("#finding h2")).to_contain_text("ReadNodes")
        paths = ["examples/NodeParser.cs", "examples/NodeReader.cs"]
        expect(page.locator(".pane > code")).to_have_text(paths)
        expect(page.locator(".drawing path.back")).to_have_count(1)
        expect(page.locator(".state")).to_contain_text("Position = ")
        expect(page.locator(".assumptions")).to_contain_text("no other thread writes")
        expect(page.locator(".rules li").last).to_have_text("PRG001.INTRO")

        current = page.locator(".pane").last.locator("mark.current")
        expect(current).to_have_count(0)
        page.locator(".steps").get_by_role("button", name="node > 0x7F").click()
        expect(current).to_have_text("node > 0x7F")
        self.shoot("finding")
        page.get_by_role("button", name="Next").click()
        expect(current).to_contain_text("return")
        page.keyboard.press("k")
        expect(current).to_have_text("node > 0x7F")

        page.reload()
        expect(page.locator("#finding h2")).to_contain_text("ReadNodes")
        page.emulate_media(color_scheme="dark")
        self.shoot("dark")
        page.set_viewport_size({"width": 420, "height": 1200})
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 420)
        self.shoot("narrow")

    def test_the_table_filters_by_verdict_reason_and_text(self) -> None:
        copy_examples(self.folder)
        self.open({"Mixed.cs": MIXED}, 1)
        page = self.page
        places = page.locator("#loop-rows td:first-child")
        page.get_by_role("link", name="All loops 8").click()
        expect(places).to_have_count(8)
        self.shoot("loops")
        page.get_by_label("Verdict").select_option("progress")
        expect(places).to_have_text(["Mixed.cs:2", "examples/JobRunner.cs:31"])
        page.get_by_label("Skip reason").select_option("inactive-code")
        expect(places).to_have_text(["Mixed.cs:6"])
        expect(page.locator("#verdict-note")).to_contain_text("--define")
        page.get_by_label("Verdict").select_option("stall")
        page.get_by_label("Filter loops").fill("mixed")
        page.get_by_role("link", name="Show the finding").click()
        expect(page.locator("#finding")).to_contain_text("Suppressed: on purpose")
        self.shoot("suppressed")

    def test_source_text_stays_text(self) -> None:
        line = f'    void M(int i, string s) {{ while (i < 9) if (s != "{MARKUP}") i += 0; }}'
        self.open({"<b onclick=x>.cs": f"class C {{\n{line}\n}}"}, 1)
        expect(self.page.locator(".line.on-cycle > span").first).to_have_text(line)
        expect(self.page.locator(".pane > code")).to_have_text("<b onclick=x>.cs")
        expect(self.page.locator("img, [onclick]")).to_have_count(0)

    def test_an_incomplete_run_says_so(self) -> None:
        with (self.folder / "Huge.cs").open("w") as file:
            file.truncate(1 << 32)
        self.open({"Empty.cs": "class Empty { }"}, 2)
        expect(self.page.get_by_role("alert")).to_be_visible()
        expect(self.page.locator("#no-findings")).to_be_visible()
        self.page.get_by_role("link", name="Problems 1").click()
        expect(self.page.locator("#problem-rows")).to_contain_text("Huge.cs")
        self.shoot("incomplete")

    def test_a_finding_from_ownir_has_steps_without_source(self) -> None:
        self.open({}, 1, str(REPOSITORY / "fuzz/seeds/ownir/loops.json"))
        expect(self.page.locator(".pane .step").first).to_contain_text("loop guard")
        self.shoot("ownir")

    def test_the_document_stays_small_with_50000_loops(self) -> None:
        methods = "".join(f"void M{n}(int n) {{ while (n > {n}) n--; }}\n" for n in range(100))
        self.open({f"C{n}.cs": f"class C{n} {{\n{methods}}}" for n in range(500)}, 0)
        page = self.page
        ready = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
        print(f"\n50,000 loops: the page loaded in {ready:.0f} ms")
        page.get_by_role("link", name="All loops 50,000").click()
        page.get_by_role("button", name="›").click()
        expect(page.locator("#loop-pager")).to_contain_text("101–200 of 50,000")
        self.assertLess(page.locator("*").count(), 1000)
        page.get_by_label("Filter loops").fill("C499.cs:101")
        expect(page.locator("#loop-rows code").first).to_contain_text("while (n > 99)")


unittest.main()
