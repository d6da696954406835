"""The real server and the report, in Chromium. Every test also fails on a console error or an outside request."""

import csv
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(60_000)
        page, faults, hosts = context.new_page(), [], set()
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        yield page
        assert not faults, faults
        assert hosts <= {urlsplit(page.url).netloc}


@pytest.fixture
def link(patents, office, serving):
    with serving() as link:
        yield link
    assert office == []


def drawn(page):
    page.wait_for_selector("html:not(.drawing, .busy)")


def click_mark(page, chart, place=0, mark=".bars .point"):
    """With the mouse, since Plotly listens on a sheet that lies over its marks."""
    drawn(page)
    found = page.locator(f"#plot-{chart} {mark}").nth(place)
    found.evaluate("mark => mark.scrollIntoView({block: 'center'})")
    box = found.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    page.wait_for_selector(f"#plot-{chart}.filters")
    page.mouse.down()
    page.mouse.up()


def values(page, chart, axis):
    drawn(page)
    return page.locator(f"#plot-{chart}").evaluate(f"plot => plot.data[0].{axis}")


def download(page, link):
    with page.expect_download() as coming:
        link.click()
    return list(csv.DictReader(coming.value.path().read_text("utf-8-sig").splitlines()))


def test_search_open_judge_and_export(link, page):
    page.goto(link)
    page.keyboard.press("/")
    page.keyboard.type("solar cell\n")
    expect(page.locator("h1")).to_have_text("26 families")
    page.get_by_label("Leave out photovoltaic cell").click()
    expect(page.locator("h1")).to_have_text("25 families")
    page.get_by_title("Birch Energy GmbH").click()
    expect(page.locator("h1")).to_have_text("9 families")

    page.get_by_role("link", name="Solar cell number 16").click()
    expect(page.locator("h1 mark")).to_have_text("Solar cell")
    page.get_by_role("button", name="Irrelevant").click()
    expect(page.get_by_role("button", name="Irrelevant")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(page.locator("h1")).to_have_text("8 families")

    page.locator("#export").click()
    rows = download(page, page.get_by_text("Documents as CSV"))
    assert sorted(row["number"] for row in rows) == [f"US90000{serial}B2" for serial in range(17, 25)]


def test_a_click_or_a_key_filters_the_dashboard_and_back_undoes_it(link, page, markup):
    page.goto(link + "dashboard?q=solar+cell")
    behind = page.locator("#behind h2")
    assert values(page, "year", "y") == [1, 1, 13, 9, 2]
    labels = page.locator("#plot-inventor .ytick").all_text_contents()
    assert [label[:12] for label in labels] == [markup[:12]]
    assert page.locator(".plot a, img").count() == 0

    click_mark(page, "assignee", 1)
    expect(behind).to_have_text("10 families")
    assert page.url.endswith("?q=solar+cell&assignee=Birch+Energy+GmbH")
    assert values(page, "year", "y") == [9, 1]
    click_mark(page, "year", 1)
    expect(page.locator("#behind .brief a")).to_have_text(["Photovoltaic cell"])
    page.go_back()
    expect(behind).to_have_text("10 families")
    assert [row["count"] for row in download(page, page.locator("#chart-year [download]"))] == ["9", "1"]
    page.go_back()
    expect(behind).to_have_text("26 families")

    page.locator("#open-year").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(behind).to_have_text("13 families")
    expect(page.locator(":focus")).to_have_text("2012")


def test_charts_out_of_view_follow_a_click_too(link, page):
    page.goto(link + "dashboard?q=solar+cell")
    assert values(page, "office", "x") == [26, 1]
    click_mark(page, "year", 2)
    expect(page.locator("#behind h2")).to_have_text("13 families")
    assert values(page, "office", "x") == [13]


def test_the_treemap_drills(link, page):
    page.goto(link + "dashboard?q=solar+cell")
    drawn(page)
    click_mark(page, "classes", -1, ".slice:has-text('C23')")
    expect(page.locator("#behind h2")).to_have_text("10 families")
    assert re.search(r"&cpc=C23\w*$", page.url)


def test_no_page_is_wider_than_a_phone(link, page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("", "search", "dashboard", "classes", "watches", "document/US9000026B2"):
        page.goto(f"{link}{path}?q=solar+cell")
        drawn(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_the_demo_fetches_and_watches(page, serving):
    with serving("--demo") as link:
        page.goto(link + "search?q=fuel+cell")
        page.locator("#fetch").click()
        page.get_by_role("button", name="Send and fetch").click()
        expect(page.locator(".notice.good")).to_contain_text("Fetching “fuel cell”: done")
        expect(page.locator(".result")).to_have_count(20)

        page.get_by_role("link", name="Watch", exact=True).click()
        page.get_by_role("button", name="Add watch").click()
        expect(page.locator(".result h2")).to_have_text("fuel cell Not run yet")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_label("Remove fuel cell").click()
        expect(page.locator(".empty h2")).to_have_text("No watches yet")


def test_the_report_opens_from_a_file(page, patents, cli, tmp_path):
    assert cli("trends", "solar cell", "--offline", "-o", tmp_path / "report.html").status == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert values(page, "assignee", "x") == [15, 10, 1]
    assert page.locator(".plot a, img").count() == 0
    expect(page.locator("#method")).to_contain_text(re.compile(r"solar cell.*photovoltaic cell.*2010 to 2014", re.S))
    rows = download(page, page.locator("#chart-year [download]"))
    assert [row["count"] for row in rows] == ["1", "1", "13", "9", "2"]

    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 20, 27)")
    assert page.pdf().startswith(b"%PDF")
