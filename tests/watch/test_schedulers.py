import os
import plistlib
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from patentsys.settings import Settings
from patentsys.watch.schedulers import Systemd

AWKWARD = 'Jo\'s 100% "real" $HOME & <co>'

# In a mount namespace, so that the crontab and the daemon are this test's own.
CRON = r"""set -e
for folder in /var/spool/cron /etc/cron.d /run; do mount -t tmpfs none $folder; done
mount --bind /dev/null /etc/crontab
mkdir -m 1730 /var/spool/cron/crontabs
printf '# mine\n0 0 31 2 * true\n' > before
crontab before
patentsys() { "$PYTHON" -m patentsys "$@" --demo; }
patentsys schedule install --scheduler cron --every 1m
patentsys schedule install --scheduler cron --every 1m
crontab -l > during
cron -f &
for _ in $(seq 150); do grep -qs baseline "$PATENTSYS_HOME/demo/refresh.log" && break; sleep 1; done
kill $!
patentsys schedule remove
crontab -l > after
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PATENTSYS_HOME", str(tmp_path / AWKWARD))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path / AWKWARD


def test_real_cron_runs_a_refresh_and_the_users_lines_stay(cli, tmp_path, require, namespaces):
    require(shutil.which("cron"), "cron")
    cli("watch", "add", "w", "solar cell published:2020", "--demo")
    environment = os.environ | {"PYTHON": sys.executable}
    subprocess.run([*namespaces, "bash", "-c", CRON], cwd=tmp_path, env=environment, check=True)
    before, during, after = ((tmp_path / name).read_text() for name in ("before", "during", "after"))
    assert (during.startswith(before), during.count("patentsys refresh"), after) == (True, 1, before)
    [watch] = cli("status", "--demo", "--format", "json").json["watches"]
    assert (watch["status"], watch["documents"] > 0) == ("ok", True)


def test_systemd_accepts_the_units(home, tmp_path, require):
    analyze = require(shutil.which("systemd-analyze"), "systemd-analyze")
    for path, text in Systemd(Settings.load()).files().items():
        (tmp_path / path.name).write_text(text)
    units = sorted(map(str, tmp_path.glob("patentsys-*")))
    checked = subprocess.run([analyze, "verify", *units], capture_output=True, text=True)
    assert (len(units), checked.returncode, "patentsys" in checked.stderr) == (2, 0, False)
    assert '/Jo\'s 100%% \\"real\\" $$HOME & <co>"\n' in (tmp_path / units[0]).read_text()


def test_launchd_and_windows_get_the_home_as_one_argument(cli, home):
    def entry(name):
        return cli("schedule", "show", "--scheduler", name, "--format", "json").json["text"]

    arguments = plistlib.loads(entry("launchd").encode())["ProgramArguments"]
    assert arguments == [sys.executable, "-P", "-m", "patentsys", "refresh", "--home", str(home)]
    quoted = str(home).replace('"', '\\"')
    assert ElementTree.fromstring(entry("windows")).findtext(".//{*}Arguments").endswith(f'--home "{quoted}"')


def test_an_install_that_fails_leaves_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    ran = cli("schedule", "install", "--scheduler", "launchd")
    assert (ran.status, "refresh --loop" in ran.err, list(tmp_path.rglob("*.plist"))) == (1, True, [])
