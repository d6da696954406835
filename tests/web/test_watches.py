from xml.etree import ElementTree

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_adding_keeps_the_chosen_terms_and_sends_nothing(office, visitor, library):
    page = visitor.press("/watches/add?q=solar+cell&without=PV+cell", name="a/b <i>", text="solar cell", every="7d")
    (watch,) = library.watch_list()
    assert page.texts("//li/h2") == ["a/b <i> Not run yet"]
    assert (watch.every.days, "photovoltaic cell" in watch.terms, "PV cell" in watch.terms) == (7, True, False)
    assert "No watches yet" in visitor.press("/watches/remove", name="a/b <i>", back="/watches").text
    assert office == []


def test_a_refused_watch_keeps_what_was_typed(visitor):
    page = visitor.press("/watches/add", 400, name="cells", text="solar) cell")
    assert "The watch was not added" in page.text
    assert page.all("//input[@name='text']/@value") == ["solar) cell"]


def test_a_failed_refresh_is_shown_as_failed(office, visitor):
    visitor.press("/watches/add", name="cells", text="solar cell")
    page = visitor.press("/watches/refresh", back="/watches")
    assert "Refreshing every watch: not completed" in page.text
    assert page.texts("//li/h2")[0].startswith("cells Failed")


def test_changes_are_listed_and_in_the_feed(visit, monkeypatch):
    visitor = visit(demo=True)
    visitor.press("/watches/add", name="pumps", text='"heat pump" published:2019..2020')
    for until in ("2019-12-31", "2020-12-31"):
        monkeypatch.setenv("PATENTSYS_DEMO_UNTIL", until)
        page = visitor.press("/watches/refresh", name="pumps", back="/watches")
    assert {day[:4] for day in page.all("//td//time/@datetime")} == {"2020"}
    feed = ElementTree.fromstring(visitor.client.get("/watches/feed.atom").data)
    links = [link.get("href") for link in feed.findall("entry/link", ATOM)]
    assert links == ["http://localhost" + path for path in page.all("//td//a/@href")]
