"""The explorer and the auditor's report in Chromium, against what the library's public calls give."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samplecomp as sc
from samplecomp import catalog, plot
from tests.plot.reading import set_text

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = ["</script><b>", "<!--<script>", "<img src=x onerror=alert(1)>", "$data &amp; \"'"]

# This reads what a user sees. An arrow is known by the boxes that its tip and its far end touch.
READ = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((each) => each.textContent);
  const marked = (items, name) => items.flatMap((item, i) => (item.classList.contains(name) ? [i] : []));
  const shown = (items, set) => ({
    ...Object.fromEntries(["fits", "chosen", "current"].map((name) => [name, marked(items, name)])),
    sets: items.map((item) => item.querySelector(set).textContent),
    underlined: items.map((item) => marked(all("td, tspan", item), "kept")),
  });
  const boxAt = ([x, y]) => all(".concept").findIndex((box) => {
    const { e, f } = box.transform.baseVal[0].matrix, { width, height } = box.querySelector("rect").getBBox();
    return Math.abs(x - e) < width / 2 + 1 && Math.abs(y - f) < height / 2 + 1;
  });
  const arrows = all(".edge polygon").filter((head) => head.checkVisibility()).map((head) => {
    const line = head.closest(".edge").querySelector("line");
    const tip = head.parentNode.transform.baseVal[0].matrix;
    const ends = [1, 2].map((k) => boxAt([line[`x${k}`].baseVal.value, line[`y${k}`].baseVal.value]));
    return ends[1] === boxAt([tip.e, tip.f]) ? ends : ends.reverse();
  });
  return {
    table: shown(all("tbody tr"), "td:last-child"), graph: shown(all(".concept"), ".set"), arrows,
    sample: texts("#sample button").join(""), kept: texts("#kept td"), rebuilt: texts("#rebuilt td").join(""),
    forbidden: marked(all("#sample button"), "forbidden"), status: texts("#status")[0],
  };
}"""
# One string reaches Python far more quickly than many small objects do.
EVERY_SAMPLE = f"""(samples) => JSON.stringify(samples.map((sample) => {{
  document.querySelector("#clear").click();
  document.querySelectorAll("#sample button").forEach((button, j) => {{
    for (let k = 0; k < sample[j]; k++) button.click();
  }});
  return ({READ})();
}}))"""
EVERY_STEP = f"""(count) => JSON.stringify(Array.from({{ length: count }}, () => {{
  document.querySelector("#next").click();
  return ({READ})();
}}))"""


@pytest.fixture
def explore(visit, tmp_path):
    def open_explorer(*arguments, **options):
        plot.save(plot.explore(*arguments, **options), tmp_path / "page.html")
        return visit(tmp_path / "page.html")

    return open_explorer


def arrows(C, sets):
    table = C.to_numpy()
    differ = table[:, None] != table
    leaves = (differ & sets[:, None] & ~sets).any(axis=2)
    return np.argwhere((differ.sum(axis=2) == 1) & leaves).tolist()


def assert_sets(seen, C, sets, labeled=False):
    texts = [
        set_text(C.points, kept, row if labeled else None)
        for kept, row in zip(sets, C.to_numpy(), strict=True)
    ]
    assert seen["table"] == seen["graph"]
    assert seen["table"]["sets"] == texts
    assert seen["table"]["underlined"] == [np.flatnonzero(kept).tolist() for kept in sets]
    assert sorted(seen["arrows"]) == arrows(C, sets)


@pytest.mark.parametrize(
    "build",
    [
        lambda: sc.unlabeled_scheme(catalog.figure2()),
        lambda: sc.labeled_scheme(catalog.intervals(3)),
        lambda: sc.unlabeled_scheme(sc.ConceptClass(np.eye(3)), "halving"),
        lambda: sc.unlabeled_scheme(catalog.cube(0)),
    ],
    ids=["figure2", "labeled", "rebuilt outside the class", "no points"],
)
def test_every_sample_shows_what_the_scheme_does(explore, build):
    scheme = build()
    C, samples = scheme.concept_class, list(map(list, product(range(3), repeat=len(scheme.points))))
    for digits, seen in zip(
        samples, json.loads(explore(scheme).evaluate(EVERY_SAMPLE, samples)), strict=True
    ):
        sample = {x: digit - 1 for x, digit in zip(C.points, digits, strict=True) if digit}
        fits = [i for i, c in enumerate(C) if all(c[x] == label for x, label in sample.items())]
        assert_sets(seen, C, scheme.representatives(), scheme.labeled)
        assert (seen["sample"], seen["table"]["fits"]) == ("".join("?01"[digit] for digit in digits), fits)
        if not fits:
            with pytest.raises(sc.UnrealizableSampleError) as error:
                scheme.compress(sample)
            assert {C.points[j] for j in seen["forbidden"]} == set(error.value.witness)
            assert (seen["rebuilt"], seen["table"]["chosen"], seen["status"][:15]) == (
                "",
                [],
                "No concept fits",
            )
            continue
        kept = scheme.compress(sample)
        rebuilt, members = scheme.reconstruct(kept), [x in kept for x in C.points]
        assert list(map(bool, seen["kept"][:-1])) == members
        assert seen["kept"][-1] == set_text(C.points, members, str(rebuilt) if scheme.labeled else None)
        assert seen["rebuilt"] == str(rebuilt)
        assert seen["table"]["chosen"] == [i for i, c in enumerate(C) if c == rebuilt]
        assert seen["status"].startswith(f"{len(fits)} concept")
        assert ("not in the class" in seen["status"]) == (rebuilt not in C)


def test_the_mouse(explore):
    page = explore(catalog.figure2(), {"x3": 1})
    for target, sample in [
        (page.get_by_role("button", name="x4: not in the sample"), "??10"),
        (page.locator(".edge text", has_text="x1").first, "0?10"),
        (page.locator(".concept", has_text="0111"), "0111"),
        (page.get_by_role("button", name="c8"), "1000"),
        (page.get_by_text("Clear the sample"), "????"),
    ]:
        target.click()
        assert page.evaluate(READ)["sample"] == sample
    before = page.locator("#graph").bounding_box()
    assert before["y"] + before["height"] < 720
    page.get_by_label("Zoom in").click()
    assert page.locator("#graph").bounding_box()["width"] > 1.5 * before["width"]


def test_the_keyboard_alone(explore):
    page = explore(catalog.figure2())

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)
        return page.evaluate(READ)

    assert press("Tab Tab Tab ArrowRight ArrowRight 1 ArrowRight Enter")["sample"] == "??10"
    assert page.get_by_role("status").inner_text().startswith("3 concepts fit. The scheme keeps {x3}")
    assert press("Space Home 0 End ArrowLeft Delete")["sample"] == "0??1"
    assert press("Tab ArrowDown Enter")["sample"] == "0010"
    assert press("Shift+Tab Shift+Tab Enter")["sample"] == "????"
    assert press("Shift+Tab ArrowRight Tab Tab Enter Enter ArrowLeft")["status"].startswith(
        "0101 has 2 edges"
    )
    assert press("Tab End")["status"].endswith("gets ∅")
    assert press("Shift+Tab Shift+Tab Shift+Tab ArrowRight Tab ArrowRight")["status"].endswith("split on x1")


def test_peeling_step_by_step(explore):
    scheme = sc.peeling_scheme(C := catalog.figure2(), ["1100", "1011"])
    page, order, sets = explore(scheme), scheme.removal_order.tolist(), scheme.representatives()
    page.get_by_label("Peeling").check()
    for k, seen in enumerate(json.loads(page.evaluate(EVERY_STEP, len(C))), 1):
        assert seen["table"] == seen["graph"]
        assert seen["table"]["current"] == [order[k - 1]]
        assert {i for i, text in enumerate(seen["table"]["sets"]) if text} == set(order[:k])
        assert sorted(seen["arrows"]) == [arrow for arrow in arrows(C, sets) if arrow[0] in order[:k]]
    assert_sets(seen, C, sets)


def test_the_recursion_step_by_step(explore):
    C, order = catalog.figure2(), ["x3", "x1", "x4", "x2"]
    scheme, steps = sc.unlabeled_scheme(C, order=order), sc.trace_recursion(C, order).steps
    page = explore(scheme)
    page.get_by_label("Recursion").check()
    for step, seen in zip(steps, json.loads(page.evaluate(EVERY_STEP, len(steps))), strict=True):
        assert seen["status"] == f"{step.rule}: {step.text}"
        assert seen["table"] == seen["graph"]
        if " gets " in step.text:
            pattern, kept = step.text[:4], step.text[10 : step.text.index("}") + 1].replace("{}", "∅")
            rows = [
                i for i, c in enumerate(C) if all(a in (b, "-") for a, b in zip(pattern, str(c), strict=True))
            ]
            assert seen["table"]["current"] == rows
            assert {seen["table"]["sets"][i] for i in rows} == {kept}
    assert_sets(seen, C, scheme.representatives())
    page.locator("#log li").nth(1).click()
    assert page.inner_text("#count") == f"step 2 of {len(steps)}"
    reduction = C.reduction("x3")
    assert page.evaluate(READ)["table"]["current"] == [
        i for i, c in enumerate(C) if c.restrict(reduction.points) in reduction
    ]


def test_a_class_without_the_recursion_says_why(explore):
    page = explore(catalog.figure3())
    page.get_by_label("Peeling").check()
    assert "no scheme" in page.inner_text("#about")
    page.get_by_label("Recursion").check()
    assert "needs a maximum class" in page.inner_text("#status")
    assert not page.is_visible("#next")


@pytest.mark.parametrize("points", [MARKUP, ["<b>", "&lt;", "</p", "$x"]], ids=["long", "short"])
def test_names_stay_text(explore, points):
    C = sc.ConceptClass(catalog.thresholds(4).to_numpy(), points, names=[*MARKUP, "a\0\u202eb"])
    page = explore(C, title=MARKUP[0] + "</title>", caption=MARKUP[2])
    assert page.locator("tbody button").all_inner_texts() == [*MARKUP, r"a\x00\u202eb"]
    assert page.locator("thead th span:first-child").all_inner_texts() == points
    assert (page.title(), page.inner_text("header p")) == (MARKUP[0] + "</title>", MARKUP[2])
    page.get_by_label("Recursion").check()
    assert (page.locator("b, img").count(), page.locator("script").count()) == (0, 2)


def test_two_explorers_in_a_notebook(visit, tmp_path):
    outputs = [plot.explore(catalog.figure2(), title=title)._repr_html_() for title in MARKUP[2:]]
    (tmp_path / "notebook.html").write_text("<!DOCTYPE html><meta charset=utf-8>" + "".join(outputs), "utf-8")
    first, second = visit(tmp_path / "notebook.html").main_frame.child_frames
    first.get_by_role("button", name="x2:").click()
    assert [frame.evaluate(READ)["sample"] for frame in (first, second)] == ["?0??", "????"]
    assert second.inner_text("h1") == MARKUP[3]


def test_the_auditors_report(visit, cli, tmp_path):
    data = pd.read_csv(EXAMPLES / "loans.csv").drop(columns="id").rename(columns={"debt": MARKUP[2]})
    data.replace("default", MARKUP[0]).to_csv(tmp_path / "data.csv", index=False)
    result = cli("fit", tmp_path / "data.csv", "--target", "outcome", "--report", tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    assert f"true error <= {page.inner_text('.claim b')} with" in result.out
    rules = page.locator("pre").first.inner_text().splitlines()
    assert all(rule in result.out for rule in rules)
    assert any(MARKUP[2] in rule for rule in rules)
    assert page.get_by_role("row", name=MARKUP[0]).last.locator("td").nth(1).inner_text() == "200"
    assert page.locator("script, img, td b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
