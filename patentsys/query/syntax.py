"""Query text to a syntax tree, or to an error that points at its place."""

from functools import lru_cache
from pathlib import Path

from lark import Lark, ParseTree, Token, UnexpectedCharacters, UnexpectedToken

from patentsys.errors import QueryError

MAX_CHARACTERS = 10_000
MAX_TERMS = 300
MAX_DEPTH = 20

# What word processors and East Asian keyboards write. One character for one, so that positions hold.
_PLAIN = str.maketrans("“”„‟«»＂″「」（）：＊‐‑‒–−\u200b\ufeff", '""""""""""():*-----  ')


def read_syntax(text: str, cache: Path | None = None) -> ParseTree:
    """Parse `text`. The parser's tables take longer to build than a search does, so they are kept in `cache`."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"The query has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    parser = _parser(cache).parse_interactive(text.translate(_PLAIN))
    opened: list[Token] = []
    last, terms = None, 0
    try:
        for last in parser.iter_parse():
            terms += last.type in ("WORD", "QUOTED")
            if last.type == "_OPEN":
                opened.append(last)
            elif last.type == "_CLOSE" and not opened:
                raise QueryError("This bracket closes nothing.", text, last.start_pos)
            elif last.type == "_CLOSE":
                opened.pop()
            if len(opened) > MAX_DEPTH:
                raise QueryError(f"Brackets may be nested {MAX_DEPTH} deep at most.", text, last.start_pos)
            if terms > MAX_TERMS:
                raise QueryError(f"A query may have {MAX_TERMS} terms at most.", text, last.start_pos)
        if last is None:
            raise QueryError("The query is empty.")
        if opened:
            raise QueryError("This bracket is never closed.", text, opened[-1].start_pos)
        tree: ParseTree = parser.feed_token(Token.new_borrow_pos("$END", "", last))
    except UnexpectedCharacters as error:
        raise QueryError("This quote is never closed.", text, error.pos_in_stream) from None
    except UnexpectedToken as error:
        raise QueryError(_explain(error, last), text, error.token.start_pos) from None
    return tree


def _explain(error: UnexpectedToken, last: Token | None) -> str:
    if error.token.type == "$END":
        return f"Something must follow '{last}'."
    if error.token.type == "NEAR" and "WORD" in error.expected and "_OR" in error.expected:
        return "NEAR joins two terms. For three, write (a NEAR/3 b) AND (b NEAR/3 c)."
    hint = " To search for the word itself, put it in quotes." if error.token.isalpha() else ""
    return f"A term must come before '{error.token}'.{hint}"


@lru_cache(maxsize=1)
def _parser(cache: Path | None) -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", cache=str(cache) if cache else False)
