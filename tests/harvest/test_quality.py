import pytest

from patentsys.errors import SourceError
from patentsys.harvest.quality import check_list
from patentsys.records import Patent
from patentsys.sources.protocol import Batch
from tests.harvest.test_narrowing import Limited


def test_a_hollow_page_is_noticed_after_a_good_one():
    batch = Batch([Patent("US8000000B2", "Valve")], also=[Batch([Patent("US8000001B2")])])
    with pytest.raises(SourceError, match="1 of 1 records lack the field 'title'"):
        check_list(batch, Limited())
