"""One walk of every page and dialog in each skin, for layout, accessibility and controls."""

from pathlib import Path
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from tellerbox.apps.skins import SKINS
from tellerbox.apps.visit import NOTICE_COOKIE

LAYOUT = Path(__file__).with_name("layout.js").read_text()
DEAD = Path(__file__).with_name("dead_controls.js").read_text()
NATIVE = """() => [
  ...document.querySelectorAll("datalist, input:is([type*=date], [type=month], [type=week],"
    + " [type=time], [type=color], [type=file]), form:not([novalidate]) [required]"),
  ...[...document.querySelectorAll("select")].filter(
    (select) => getComputedStyle(select, "::picker(select)").appearance !== "base-select"),
].map((control) => control.dataset.key ?? control.tagName)"""
"""What opens a window of the browser's own, which is in no screenshot."""
NOTICE = (
    "Order O12 filled: bought 1,250 ZNDN at 94.95, for $118,687.50. It settles on Oct 16, 2026."
)
VISIT = "(url) => (tellerbox.visit(url), tellerbox.idle())"
SUBMIT = """(fields) => {
  const form = document.querySelector("dialog form");
  for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
  form.requestSubmit();
  return tellerbox.idle();
}"""
AXE = """() => {
  const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map((rule) => [rule.id, { enabled: false }]));
  const root = document.querySelector("dialog:modal") ?? document;
  return axe.run(root, { rules, resultTypes: ["violations"] }).then((found) => found.violations);
}"""
"""The rules whose faults are serious or critical. Each rule has one impact."""
SUBMITTED = [
    ("/budget/bills/new", {"due": "soon"}, "[aria-invalid]"),
    ("/budget/transfers/new", {"source": "checking", "target": "savings", "amount": "5"}, "dl"),
    ("/brokerage/funding/withdraw", {"amount": "1"}, "[value=confirm]"),
]
"""Dialogs that no address shows: one with errors, and reviews."""


@pytest.fixture
def walk(page, apps, tour):
    """Shows each page and dialog in turn, and yields its address."""

    def walk(skin, width, height):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"{apps.url}/open/{tour.world}?skin={skin}")
        for url in tour.pages:
            if url.count("/") == 2:
                notice = {"name": NOTICE_COOKIE, "value": f"done:{quote(NOTICE)}", "url": apps.url}
                page.context.add_cookies([notice])
            page.evaluate(VISIT, url)
            yield url
        for url, fields, shows in SUBMITTED:
            page.evaluate(VISIT, url)
            page.evaluate(SUBMIT, fields)
            assert page.locator(f"dialog {shows}").count()
            yield f"{url}, submitted"

    return walk


SIZES = [(1024, 768), (1200, 768), (1920, 1080)]
"""1200 is the narrowest screen on which tables are not packed closer."""
FIRST = SKINS[0]


def layout_faults(page, sizes):
    # A dialog is as wide on every screen, and the lowest is the hardest on it.
    for width, height in [min(sizes)] if page.locator("dialog").count() else sizes:
        page.set_viewport_size({"width": width, "height": height})
        yield from (f"at {width}, {fault}" for fault in page.evaluate(LAYOUT))


def axe_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for rule in page.evaluate(AXE):
        for node in rule["nodes"][:2]:
            yield f"{rule['id']}: {node['html'][:120]} {node['failureSummary']!r}"


@pytest.mark.parametrize(
    ("skin", "sizes", "axe"),
    [
        pytest.param(FIRST, SIZES[:1], False, id="quick", marks=pytest.mark.quick),
        *(pytest.param(s, SIZES, s == FIRST, id=s, marks=pytest.mark.slow) for s in SKINS),
    ],
)
def test_every_page_is_legible_and_no_control_is_dead_or_native(page, apps, walk, skin, sizes, axe):
    faults, worked = [], 0
    # Chromium logs every 4xx, and 422 is how a form comes back with its errors.
    page.on(
        "console", lambda m: m.type == "error" and "of 422" not in m.text and faults.append(m.text)
    )
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(apps.url) or faults.append(sent.url))
    page.on(
        "response", lambda r: r.status >= 400 and r.request.method == "GET" and faults.append(r.url)
    )
    for url in walk(skin, *sizes[0]):
        # Each page is measured first at the size at which the last one was left.
        sizes = sorted(sizes, reverse=page.viewport_size["width"] != SIZES[0][0])
        found = [*axe_faults(page)] if axe else []
        found += layout_faults(page, sizes)
        found += [f"native: {key}" for key in page.evaluate(NATIVE)]
        controls = page.evaluate(DEAD)
        found += [f"dead: {key}" for key in controls["dead"]]
        assert controls["worked"], url
        worked += controls["worked"]
        faults += [f"{url} {fault}" for fault in found]
    assert not faults, "\n".join(faults)
    assert worked > 1000


def test_the_layout_check_finds_what_is_broken(page, walk):
    next(walk("standard", 1024, 768))
    page.add_style_tag(content="table { --column: .4px } .switcher { margin-top: -60px }")
    faults = page.evaluate(LAYOUT)
    assert {"cut off: td market:last", "out of reach: a apps.budget"} <= set(faults)


def test_the_accessibility_check_finds_serious_faults_and_no_lesser_one(page, apps, tour):
    page.goto(f"{apps.url}/open/{tour.world}")
    planted = '<button></button><p style="color: #eee; background: #fff">Faint</p><h6></h6>'
    page.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", planted)
    found = {fault.partition(":")[0] for fault in axe_faults(page)}
    assert found == {"button-name", "color-contrast"}


def test_dead_and_native_controls_are_found(page, apps, tour):
    page.goto(f"{apps.url}/open/{tour.world}")
    planted = """<button data-key=idle>Export</button><a data-key=link href="#">Help</a>
        <input data-key=day type=date><select data-key=menu></select>"""
    page.evaluate("(html) => document.body.insertAdjacentHTML('beforeend', html)", planted)
    page.add_style_tag(content="[data-key=menu]::picker(select) { appearance: auto }")
    assert page.evaluate(NATIVE) == ["day", "menu"]
    assert page.evaluate(DEAD)["dead"] == ["idle", "link", "day", "menu"]
