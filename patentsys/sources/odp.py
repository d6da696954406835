"""USPTO's Open Data Portal: the weekly files of all US grants and applications."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import orjson

from patentsys.crawl.client import Client, Rules
from patentsys.crawl.reply import Reply
from patentsys.crawl.retries import retry_after
from patentsys.errors import SourceError
from patentsys.reporting import Reporter
from patentsys.settings import Settings

_KEY_HELP = "Set PATENTSYS_ODP_KEY, or `key` under [odp] in config.toml. A key needs a verified USPTO.gov account."


@dataclass(frozen=True)
class WeeklyFile:
    day: date
    name: str
    size: int
    url: str


class Odp:
    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        service = settings.service("odp")
        if service.url == "off":
            raise SourceError("unreachable", "Its URL is set to 'off'.")
        if not service.key:
            raise SourceError("sign-in", f"The Open Data Portal needs a key. {_KEY_HELP}")
        self._headers = {"X-API-KEY": service.key}
        # The portal allows five files in ten seconds.
        rules = Rules("odp", "https://api.uspto.gov", rate=0.5, robots=False, judge=_judge, wait=_wait)
        self._client = Client(rules, settings, reporter)

    def files(self, product: str) -> list[WeeklyFile]:
        """Newest first, and a corrected file before the one that it corrects."""
        prefix = "" if self._client.url.rstrip("/").endswith("/api/v1") else "/api/v1"
        reply = self._client.get(f"{prefix}/datasets/products/{product}", headers=self._headers)
        try:
            listing = orjson.loads(reply.body)["bulkDataProductBag"][0]["productFileBag"]
            entries = listing["fileDataBag"]
            files = [
                WeeklyFile(
                    date.fromisoformat(e["fileDataFromDate"]), e["fileName"], e["fileSize"], e["fileDownloadURI"]
                )
                for e in entries
                if e["fileTypeText"] == "Data"
            ]
            whole = len(entries) >= listing["count"]
            plain = all(re.fullmatch(r"\w[\w.-]*", file.name, re.ASCII) for file in files)  # they name our files
        except (LookupError, TypeError, ValueError):
            whole = plain = False
        if not (whole and plain):
            raise SourceError("layout-changed", f"{reply.host} gave no whole list of {product} (HTTP {reply.status}).")
        return sorted(files, key=lambda file: (file.day, file.name), reverse=True)

    def download(self, file: WeeklyFile, target: Path) -> None:
        self._client.download(file.url, target, headers=self._headers)

    def close(self) -> None:
        self._client.close()


def _judge(reply: Reply) -> None:
    if reply.status in (401, 403):
        raise SourceError("sign-in", f"{reply.host} did not accept the key (HTTP {reply.status}). {_KEY_HELP}")


def _wait(reply: Reply) -> float | None:
    return retry_after(reply) or (5.0 if reply.status == 429 else None)
