"""Compile knowledge/thesaurus/*.ttl to knowledge/thesaurus.sqlite: python scripts/build_thesaurus.py"""

from patentsys.query.rdf import compile_thesaurus
from patentsys.query.tables import shipped_table

if __name__ == "__main__":
    target = shipped_table("thesaurus")
    compile_thesaurus(sorted(target.with_suffix("").glob("*.ttl")), target)
