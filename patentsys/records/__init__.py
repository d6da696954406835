"""What a patent is: the record, publication numbers, class codes, dates and the rules for merging."""

from patentsys.records.codes import class_code
from patentsys.records.dates import parse_date
from patentsys.records.numbers import Number, application_number, cited_number, parse_number
from patentsys.records.patent import Patent, make_patent

__all__ = [
    "Number",
    "Patent",
    "application_number",
    "cited_number",
    "class_code",
    "make_patent",
    "parse_date",
    "parse_number",
]
