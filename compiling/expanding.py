"""Spells out the methods that attrs and NamedTuple would make at import, so that mypyc can compile them.

Only the methods that games spend time in are written. `fande.compiled.classes` gives a class the rest.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_UNBOXED = ("int", "bool", "float")
_IMPORTS = """
from typing import TYPE_CHECKING, Any, Final
from fande.compiled import classes as compiled_classes
if TYPE_CHECKING: from mypy_extensions import mypyc_attr
globals()["mypyc_attr"] = compiled_classes.unmarked"""


class Field(NamedTuple):
    node: ast.AnnAssign
    name: str
    annotation: str
    options: dict[str, str]  #: the arguments of `attrs.field`, as source

    @property
    def parameter(self) -> str:
        return self.name.lstrip("_")


class Expanded(NamedTuple):
    text: str
    original_lines: list[int]  #: for each line of the text, the one that a traceback should name


def expand(sources: Mapping[str, str]) -> dict[str, Expanded]:
    """Expand some modules together, since a class may inherit fields from another of them."""
    trees = {path: ast.parse(source) for path, source in sources.items()}
    classes = {path: [node for node in tree.body if isinstance(node, ast.ClassDef)] for path, tree in trees.items()}
    public = {node.name: node for nodes in classes.values() for node in nodes}
    return {
        path: _module(source, trees[path], public | {node.name: node for node in classes[path]})
        for path, source in sources.items()
    }


def _module(source: str, tree: ast.Module, known: Mapping[str, ast.ClassDef]) -> Expanded:
    lines = ["", *source.splitlines()]  # each may become several, or none

    def replace(node: ast.stmt | ast.expr, text: str) -> None:
        for number in range(node.lineno, (node.end_lineno or 0) + 1):
            lines[number] = text if number == node.lineno else ""

    for node in tree.body:
        if isinstance(node, ast.Assign) and (constants := _constants(node)):
            replace(node, constants)
        elif isinstance(node, ast.ClassDef):
            after = list(_methods(node, known)) if _kind(node) else []
            lines[node.end_lineno or 0] += "".join(f"\n    {line}" for line in after)
            lines[node.end_lineno or 0] += f"\n{_finishing(node, known)}"
            fixed = _kind(node) != "define" and len(node.bases) < 2  # mypy has no final field in a generic class
            for field in _own_fields(node):
                annotation = f"Final[{field.annotation}]" if fixed else field.annotation
                rest = lines[field.node.end_lineno or 0].partition("\n")
                replace(field.node, f"    {field.name}: {annotation}")
                lines[field.node.end_lineno or 0] += rest[1] + rest[2]
            for decorator in node.decorator_list if _kind(node) else ():
                replace(decorator, "")
            lines[node.lineno] = re.sub(r"\(NamedTuple\)|NamedTuple, ", "", lines[node.lineno])
            if marking := _marking(_ancestry(node, known)[0]):
                lines[node.lineno] = f"@mypyc_attr({marking})\n{lines[node.lineno]}"
    first = tree.body[1 if "from __future__" in source else 0]  # after the docstring, or what must follow that
    lines[first.end_lineno or 0] += _IMPORTS
    numbered = [(number, line) for number, text in enumerate(lines) for line in text.split("\n")][1:]
    return Expanded("\n".join(line for _, line in numbered) + "\n", [number for number, _ in numbered])


def _constants(node: ast.Assign) -> str:
    """An assignment to names in capitals, with each marked `Final` so that it is not looked up at every use."""
    target, value = ast.unparse(node.targets[0]).strip("()"), ast.unparse(node.value)
    if len(target) < 2 or not target.isupper():  # one letter is a type variable
        return ""
    if "," not in target:
        return f"{target}: Final = {value}"
    names = target.split(", ")
    return f"{', '.join(f'_{name}' for name in names)} = {value}" + "".join(f"; {n}: Final = _{n}" for n in names)


def _kind(node: ast.ClassDef) -> str:
    """Return "frozen", "define" or "NamedTuple", or nothing for an ordinary class."""
    names = [ast.unparse(each).partition("(")[0] for each in (*node.decorator_list, *node.bases)]
    return next((name for name in names if name in ("frozen", "define", "NamedTuple")), "")


def _marking(root: ast.ClassDef) -> str:
    """What mypyc is told of a class, by the first of its ancestors."""
    if root.name in ("Tactics", "Reader"):  # plain code subclasses them
        return "allow_interpreted_subclasses=True"
    # The garbage collector need not know of values. A game's listener, though, may hold the game.
    value = root.name == "Order" or (_kind(root) and len(root.bases) < 2 and root.name != "Game")
    return "acyclic=True, free_list_len=1" if value else ""


def _switched_off(node: ast.ClassDef, option: str) -> bool:
    return any(f"{option}=False" in ast.unparse(decorator) for decorator in node.decorator_list)


def _own_fields(node: ast.ClassDef) -> Iterator[Field]:
    for statement in node.body if _kind(node) else ():
        if isinstance(statement, ast.AnnAssign) and "ClassVar" not in (annotation := ast.unparse(statement.annotation)):
            match statement.value:
                case ast.Call(func=ast.Name(id="field"), keywords=keywords):
                    options = {keyword.arg or "": ast.unparse(keyword.value) for keyword in keywords}
                case None:
                    options = {}
                case default:
                    options = {"default": ast.unparse(default)}
            if unknown := options.keys() - {"default", "factory", "converter", "kw_only", "repr"}:
                raise NotImplementedError(f"{node.name}: a compiled field cannot have {', '.join(unknown)}")
            yield Field(statement, ast.unparse(statement.target), annotation, options)


def _ancestry(node: ast.ClassDef, known: Mapping[str, ast.ClassDef]) -> list[ast.ClassDef]:
    base = known.get(ast.unparse(node.bases[0])) if node.bases else None
    return [*(_ancestry(base, known) if base else ()), node]


def _fields(node: ast.ClassDef, known: Mapping[str, ast.ClassDef]) -> list[Field]:
    return [field for each in _ancestry(node, known) for field in _own_fields(each)]


def _methods(node: ast.ClassDef, known: Mapping[str, ast.ClassDef]) -> Iterator[str]:
    fields, own, kind = _fields(node, known), [field.name for field in _own_fields(node)], _kind(node)
    if fields and not own:
        return
    compares = not _switched_off(node, "eq")
    hashes = compares and (kind != "define" or "unsafe_hash=True" in ast.unparse(node.decorator_list[0]))
    # Users write orders, and may give a list where a tuple is meant.
    lenient = _ancestry(node, known)[0].name == "Order"
    last = [field for field in fields if "kw_only" in field.options]
    parameters = [_parameter(field, field.name in own and not lenient) for field in fields if field not in last]
    parameters += ["*", *(_parameter(field, False) for field in last)] if last else []
    body = [f"self.{field.name} = {_value(field, lenient)}" for field in fields]
    body += ["self._hash = 0"] if hashes else []
    yield f"def __init__({', '.join(['self', *parameters])}) -> None: {'; '.join(body) or 'pass'}"
    if compares:
        same = ["type(other) is type(self)", f"isinstance(other, {node.name})"]
        same += [f"self.{field.name} == other.{field.name}" for field in fields]
        yield f"def __eq__(self, other: object) -> bool: return self is other or ({' and '.join(same)})"
    if hashes:
        values = "".join(f"self.{field.name}, " for field in fields)
        yield f"def __hash__(self) -> int: self._hash = self._hash or hash(({values})) >> 2; return self._hash"
    if kind == "NamedTuple":
        changes = ", ".join(f"{field.name}: Any = ..." for field in fields)
        values = ", ".join(f"self.{field.name} if {field.name} is ... else {field.name}" for field in fields)
        yield f'def _replace(self, *, {changes}) -> "{node.name}": return {node.name}({values})'
        yield f"def __getitem__(self, at: Any) -> Any: return ({''.join(f'self.{f.name}, ' for f in fields)})[at]"


def _parameter(field: Field, typed: bool) -> str:
    """A parameter that is not `typed` is checked as it is assigned, and needs no import of its type."""
    options = field.options
    exact = (typed or field.annotation in _UNBOXED) and not options.keys() & {"factory", "converter"}
    default = " = ..." if "factory" in options else f" = {options['default']}" if "default" in options else ""
    return f"{field.parameter}: {field.annotation if exact else 'Any'}{default}"


def _value(field: Field, lenient: bool) -> str:
    name, options = field.parameter, field.options
    if "factory" in options:
        factory = options["factory"]
        fresh = factory.removeprefix("lambda: ") if factory.startswith("lambda: ") else f"{factory}()"
        return f"{fresh} if {name} is ... else {name}"
    if "converter" in options:
        return f"{options['converter']}({name})"
    if lenient and field.annotation not in _UNBOXED:
        return f"compiled_classes.as_tuple({name}) if isinstance({name}, list) else {name}"
    return name


def _finishing(node: ast.ClassDef, known: Mapping[str, ast.ClassDef]) -> str:
    fields = _fields(node, known)
    hidden = [field.name for field in fields if field.options.get("repr") == "False"]
    shown = None if _switched_off(node, "repr") else [field.name for field in fields if field.name not in hidden]
    names = [field.name for field in fields]
    return (
        f"compiled_classes.finish({node.name}, {ast.get_docstring(node, False)!r}, {_kind(node)!r}, {names}, {shown})"
    )
