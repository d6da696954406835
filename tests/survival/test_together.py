"""A refresh, an import, a backup, the server and four searches at once.

`TOGETHER=200000 pytest -s tests/survival/test_together.py` imports more, and prints the longest wait.
"""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

from patentsys import Library
from patentsys.demo import corpus
from patentsys.settings import Settings

COUNT = int(os.environ.get("TOGETHER", 30_000))


def test_no_lock_error_and_no_wrong_count(start, widgets, whole, cli, tmp_path):
    # The text of the first query can match none of what arrives.
    fixed = cli("query", '"solar cell"', "--demo", "--fetch", "all", "--format", "json").json["matches"]
    cli("watch", "add", "w", "published:2000..", "--demo")
    server = start("serve", "--demo", "--port", 0)
    address = server.stdout.readline().strip()
    writers = [start("refresh", "--demo"), start("import", widgets(1_000_000, COUNT), "--demo")]
    writers.append(start("backup", tmp_path / "copy.zip", "--demo"))

    def repeat(ask):
        answers, longest = [], 0
        while not answers or any(writer.poll() is None for writer in writers):
            started = time.monotonic()
            answers.append(ask())
            longest = max(longest, time.monotonic() - started)
            time.sleep(0.2)
        return answers, longest

    def search(text):
        library = Library(demo=True, offline=True)
        return lambda: library.query(text, ranking="words").matches

    def page():
        with urlopen(f"{address}dashboard?q=%22solar+cell%22") as reply:
            return reply.status

    with ThreadPoolExecutor(5) as pool:
        asks = [search('"solar cell"'), search('"solar cell"'), search('"widget"'), search('"widget"'), page]
        results = list(pool.map(repeat, asks))
    print("Longest answers, in seconds:", [round(longest, 2) for _, longest in results])
    steady, also_steady, growing, also_growing, pages = (answers for answers, _ in results)
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    assert (set(steady + also_steady), set(pages)) == ({fixed}, {200})
    assert (growing, also_growing) == (sorted(growing), sorted(also_growing))
    assert search('"widget"')() == COUNT
    assert len(whole(Settings.load(demo=True))) == COUNT + len(corpus.patents())
    assert cli("restore", tmp_path / "copy.zip", "--home", tmp_path / "other").status == 0
    assert len(whole(Settings.load(tmp_path / "other"))) >= fixed
