import pytest

from patentsys.crawl.forms import find_form
from patentsys.errors import SourceError


def form(html, name=None, encoding="utf-8"):
    return find_form(html.encode(), "http://site/a/search?old=1", encoding, "q", name)


def test_it_sends_what_a_browser_would():
    found = form("""<form action="go?dropped=1#top">
        <input type=hidden name=state value="a b"><input name=q value=old><input name=off value=1 disabled>
        <input type=checkbox name=us checked><input type=checkbox name=ep><input type=checkbox name=jp checked>
        <input type=radio name=r value=1><input type=radio name=r value=2 checked>
        <select name=first><option>one<option>two</select>
        <select name=chosen><option value=1><option value=2 selected></select>
        <select name=many multiple><option selected>x<option>y<option selected>z</select>
        <textarea name=note>hi</textarea><input type=reset name=no>
        <button name=go value=yes></button><input type=submit name=save></form>""")
    url, body, _ = found.fill({"q": "a&b=é", "jp": [], "db": ["1", "2"]})
    assert body is None
    assert (
        url
        == "http://site/a/go?state=a+b&us=on&r=2&first=one&chosen=2&many=x&many=z&note=hi&go=yes&q=a%26b%3D%C3%A9&db=1&db=2"
    )


def test_the_form_is_chosen_by_its_box_and_then_by_name():
    html = """<base href="/b/"><form action=login><input name=user></form>
        <form action=save><input type=hidden name=q></form>
        <form action=quick><input name=q></form><form id=expert action=full></form><input name=q form=expert>"""
    assert (form(html).action, form(html, "expert").action) == ("http://site/b/quick", "http://site/b/full")
    assert form(html, "other") is form("") is None


def test_a_post_keeps_its_address_and_uses_the_pages_encoding():
    found = form('<meta charset="iso-8859-1"><form method=post><input name=q></form>', encoding=None)
    assert found.fill({"q": "é"})[:2] == ("http://site/a/search?old=1", b"q=%E9")
    with pytest.raises(SourceError, match="lacks '電池'"):
        found.fill({"q": "電池"})


def test_a_multipart_form():
    found = form('<form method=POST enctype="multipart/form-data" accept-charset=nonsense><input name=q></form>')
    _, body, headers = found.fill({"q": "cell"})
    assert headers["Content-Type"].startswith("multipart/form-data; boundary=")
    assert b'name="q"\r\n\r\ncell\r\n' in body
