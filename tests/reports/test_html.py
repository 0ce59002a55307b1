"""The HTML report, in a browser."""

import shutil
from pathlib import Path

import pytest

from derivations import check
from derivations.reports.mathml import render_mathml

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_report(browser, run_cli):
    """A function that opens the report of a command. The page must request only itself."""
    page, requests = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*arguments):
        Path("report.html").write_text(run_cli(*arguments, "--format", "html"), encoding="utf-8")
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield open_report
    assert len(requests) == 1
    page.context.close()


def test_each_step_is_typeset_beside_its_verdict_in_words(open_report):
    page = open_report("check", "notes.md")
    words = [text.split()[1] for text in page.locator(".verdict").all_inner_texts()]
    assert words == ["given", "wrong", "inherited", "proved", "unchecked"]
    top, bottom = (part.bounding_box() for part in page.locator(".wrong mfrac > *").all()[:2])
    assert top["y"] + top["height"] <= bottom["y"]


@pytest.mark.parametrize(("part", "text"), [("counterexample", "left side"), ("repair", "2 A x")])
def test_details_unfold(part, text, open_report):
    details = open_report("check", "notes.md").locator(f".wrong .{part}")
    assert text not in details.inner_text()
    details.locator("summary").click()
    assert text in details.inner_text()


def test_the_filter_leaves_the_findings(open_report):
    page = open_report("audit", "gaussian-differentials", "least-squares")
    assert page.locator("h2:visible").count() == 2
    page.get_by_label("Show only findings").check()
    assert page.locator(".step:visible").count() == 5
    assert page.locator("h2:visible").count() == 1


def test_a_narrow_viewport_has_no_horizontal_overflow(open_report):
    page = open_report("audit", "gaussian-differentials")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_documents_text_stays_text(open_report):
    name = "<img src=a>.md"
    Path(name).write_text("$$x = \\text{<script>b()</script>} \\href{javascript:c()}{d}$$\n")
    page = open_report("check", name, "<iframe>.md")
    assert page.locator("script, img, iframe, a, [href]").count() == 0
    assert page.locator("h2").inner_text() == name


@pytest.mark.parametrize(
    "latex", [r"\href{javascript:a}{b}", r"\text{<img src=a>}", r"\style{a:b}{c}", r"\frac{<img"]
)
def test_mathml_holds_only_layout(latex):
    assert not [part for part in (" href=", "<img", " style=") if part in render_mathml(latex)]


def test_a_relation_keeps_its_sign(run_cli):
    Path("bound.md").write_text(
        "Let $a, b \\in \\mathbb{R}$.\n\n$$(a + b)^2 \\propto 2 (a + b)^2$$"
    )
    (step,) = check("bound.md").steps
    assert "propto" in step._repr_html_()


def test_jupyter_shows_a_result_typeset(run_cli):
    report = check("notes.md")
    assert report._repr_html_().count('class="verdict"') == 5
    assert "<math" in report.steps[1]._repr_html_()
