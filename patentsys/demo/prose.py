"""The title, abstract and claims of an invented invention."""

from random import Random
from typing import Any, NamedTuple

_TITLES = (
    "{name} with {a}, for {use}",
    "{name} having {a} and {b}",
    "{part} and {other} of {the_name}",
    "{name} whose {part} {aim}",
    "{part} and {name} including the same",
    "Method of testing the {part} of {the_name}",
    "{part} with {b}",
)
_OPENINGS = (
    "{the_name} includes {a}, {b} and {c}.",
    "Disclosed is {the_name} in which {a} works together with {b} and {c}.",
    "{a} for {the_name} is combined with {b}.",
    "The invention concerns {use}, and provides {the_name} that has {a} and {b}.",
)
_EFFECTS = (
    "The {part} is matched to the {other}, so that the {name} {aim}.",
    "Compared with earlier designs, it {aim} and {second_aim}.",
    "Because the {other} depends on the {part}, the arrangement {aim}.",
)
_CLOSINGS = ("", "It is suited to {use}.", "A method of making the {name} is also given.", "Uses include {use}.")
_DEPENDENT_CLAIMS = (
    "further comprising {c}",
    "further comprising {d} associated with the {other}",
    "wherein the {part} is one of at least {few}",
    "wherein the {other} is replaceable independently of the {part}",
    "adapted for {use}",
    "wherein the {part} is configured such that the {name} {second_aim}",
)


class Prose(NamedTuple):
    title: str
    abstract: str
    claims: list[str]


def write(dice: Random, topic: dict[str, Any], name: str, parts: list[str]) -> Prose:
    part, other, third, fourth = dice.sample(parts, 4)
    aim, second_aim = dice.sample(topic["aims"], 2)
    words = {"name": name, "the_name": _one(name), "part": part, "other": other, "aim": aim, "second_aim": second_aim}
    words |= {"a": _one(part), "b": _one(other), "c": _one(third), "d": _one(fourth)}
    words |= {"use": dice.choice(topic["uses"]), "few": dice.choice(("two", "three", "four", "eight"))}

    def sentence(template: str) -> str:
        text = template.format_map(words)
        return text[:1].upper() + text[1:]

    claims = [sentence("{the_name} comprising {a} and {b}, wherein the {part} is coupled to the {other}.")]
    claims += [
        sentence(f"The {{name}} of claim 1, {rest}.") for rest in dice.sample(_DEPENDENT_CLAIMS, dice.randint(2, 5))
    ]
    return Prose(
        sentence(dice.choice(_TITLES)),
        " ".join(sentence(dice.choice(kind)) for kind in (_OPENINGS, _EFFECTS, _CLOSINGS)).strip(),
        [f"{place}. {claim}" for place, claim in enumerate(claims, 1)],
    )


def _one(thing: str) -> str:
    return ("an " if thing[0].lower() in "aeiou" and thing != "UAV" else "a ") + thing
