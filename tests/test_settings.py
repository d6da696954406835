import pytest

from patentsys.errors import UsageError
from patentsys.settings import Service, Settings


def configure(home, text):
    home.mkdir()
    (home / "config.toml").write_text(text, encoding="utf-8-sig")


def test_the_environment_overrides_the_file(home, monkeypatch):
    configure(home, 'descriptions = true\n[my-site]\nrate = 2\nkey = "hush"')
    monkeypatch.setenv("PATENTSYS_MY_SITE_RATE", "0.5")
    settings = Settings.load()
    assert settings.descriptions
    assert settings.service("my-site") == Service(rate=0.5, key="hush")
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("descriptions = yes", "not TOML"),
        ('descriptions = "no"', "cannot use 'descriptions'"),
        ("description = true", "cannot use 'description'"),
        ("[epo]\nkeys = 1", "no setting 'keys'"),
        ("[epo]\nrate = 0", "above 0"),
        ('[site]\nurl = "file:///etc"', "must begin with http"),
    ],
)
def test_a_wrong_setting_is_named(home, text, cause):
    configure(home, text)
    with pytest.raises(UsageError, match=cause):
        Settings.load()


def test_the_demo_has_its_own_library_and_none_of_the_services(home):
    settings = Settings.load(demo=True)
    assert (settings.home, settings.services) == (home / "demo", {"dbpedia": Service(url="off")})
