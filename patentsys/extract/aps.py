"""APS, the tagged text of USPTO's grants from 1976 to 2001, as an XML tree."""

import re

from lxml import etree

from patentsys.errors import BadRecord
from patentsys.extract.trees import xml_text

# A name fills the first five columns, and the lines that continue its value leave them empty.
_FIELD = re.compile(r"^([A-Z][A-Z0-9]{2,3})(?: {1,2}|$)", re.MULTILINE)


def parse_aps(text: str) -> etree._Element:
    """Under <aps> are the groups (PATN, INVT, CLMS and so on), and under each its fields."""
    if not text.rstrip(" \x1a").endswith(("\n", ".", "##")):
        raise BadRecord("it is cut short")
    root = group = etree.Element("aps")
    parts = _FIELD.split(xml_text(text).replace("\r", ""))
    for name, value in zip(parts[1::2], parts[2::2], strict=True):
        if len(name) == 4 and name.isalpha() and not value.strip():
            group = etree.SubElement(root, name)
        else:
            etree.SubElement(group, name).text = " ".join(map(str.strip, value.strip().split("\n")))
    return root
