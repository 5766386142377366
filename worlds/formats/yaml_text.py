"""YAML 1.2 as JSON-like data. Keys, dates and numbers such as 007 stay the text that was typed: they are names."""

import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.representer import SafeRepresenter

from wayword.logic.errors import InputError
from wayword.worlds.formats.faults import Place
from wayword.worlds.house.keys import HOLDER_KEYS, meaning

MAX_VALUES = 500_000

_TAG = "tag:yaml.org,2002:"
_BARE_TEXT = re.compile(r"\w[\w -]*")
_PLAIN_INTEGER = re.compile(r"-?(0|[1-9]\d{0,99})")


def parse_yaml(text: str, path: Path, max_nesting: int) -> Any:
    try:
        root = _compose(text, max_nesting)
    except MaxDepthExceededError:
        raise InputError(f"{path}: nested more than {max_nesting} levels deep, which is the limit") from None
    except MarkedYAMLError as error:
        mark = error.problem_mark
        begun = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        cause = f"not valid YAML: {error.problem}{begun}{_unseen_cause(text, mark.line)}"
        raise InputError(f"{path}, line {mark.line + 1}, column {mark.column + 1}: {cause}") from None
    except (
        YAMLError,
        ValueError,
        OverflowError,
        AssertionError,
    ) as error:  # ruamel asserts on an unknown %YAML version
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise InputError(f"{path}: the file is empty but for comments")
    return _Expansion(text, path, max_nesting).value(root, 1)


def _unseen_cause(text: str, line: int) -> str:
    """What looks like a space on the line at fault, or on the one before, and is none to YAML."""
    for number, content in list(enumerate(text.split("\n"), 1))[max(line - 1, 0) : line + 1]:
        if "\xa0" in content:
            return f"; line {number} has a no-break space, as pasted text often does"
        if content.lstrip(" ").startswith("\t"):
            return f"; line {number} is indented with a tab, and YAML takes only spaces"
    return ""


def yaml_line(text: str, place: Place) -> int:
    """The line of the longest part of `place` that the text has."""
    node = marked = _compose(text, 0)
    for step in place:
        if isinstance(node, MappingNode):
            marked, node = next((pair for pair in node.value if pair[0].value == step), (marked, None))
        elif isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
            marked = node = node.value[step]
    return int(marked.start_mark.line) + 1


def yaml_text(data: Any) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _Representer
    yaml.default_flow_style, yaml.width = None, 10_000
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(data, text := io.StringIO())
    return text.getvalue()


class _Representer(SafeRepresenter):
    def represent_data(self, data: Any) -> Any:
        # ruamel leaves some text bare that it then reads as something else, such as ?x in a list.
        if isinstance(data, str) and not _BARE_TEXT.fullmatch(data):
            return self.represent_scalar(_TAG + "str", data, style="|" if "\n" in data else '"')
        return super().represent_data(data)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _compose(text: str, max_nesting: int) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = max_nesting
    yaml.composer.warn_double_anchors = False
    return yaml.compose(text)


class _Expansion:
    """Builds the data, and counts it as aliases would expand it, without expanding them."""

    def __init__(self, text: str, path: Path, max_nesting: int) -> None:
        self._text, self._path, self._max_nesting = text, path, max_nesting
        self._count = 0
        self._built: dict[int, tuple[Any, int]] = {}

    def value(self, node: Node, depth: int) -> Any:
        if depth > self._max_nesting:
            raise self._error(node, f"aliases nest this more than {self._max_nesting} levels deep, which is the limit")
        if id(node) in self._built:
            self._count += self._built[id(node)][1]
        else:
            before = self._count
            self._count += 1
            self._built[id(node)] = self._build(node, depth), self._count - before
        if self._count > MAX_VALUES:
            raise self._error(
                node, f"with aliases written out there are over {MAX_VALUES:,} values, which is the limit"
            )
        return self._built[id(node)][0]

    def _build(self, node: Node, depth: int) -> Any:
        if isinstance(node, MappingNode):
            return self._mapping(node, depth)
        if isinstance(node, SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        match str(node.tag).removeprefix(_TAG):
            case "null":
                return None
            case "bool":
                return node.value.lower() in ("true", "yes", "y", "on")  # the last three only under %YAML 1.1
            case "int" if _PLAIN_INTEGER.fullmatch(node.value):
                return int(node.value)
            case "float":
                try:
                    return float(node.value)
                except ValueError:
                    return node.value
        return node.value

    def _mapping(self, node: MappingNode, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value_node in node.value:
            if not isinstance(key, ScalarNode):
                raise self._error(key, "a key must be a name, not a list or a mapping")
            if key.value in own:
                first = next(other for other, _ in node.value if other.value == key.value).start_mark.line + 1
                raise self._error(key, f"the key {key.value!r} appears twice (first on line {first})")
            value = self.value(value_node, depth + 1)
            if str(key.tag) != _TAG + "merge":
                own[key.value] = True if value is None and self._is_bare_flag(key, node) else value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self._error(key, "'<<' takes a mapping, or a list of mappings")
                merged = source | merged
        return merged | own

    def _is_bare_flag(self, key: ScalarNode, node: MappingNode) -> bool:
        """As in {door: study door, locked}. YAML gives it no value, but it was not left out."""
        has_colon = self._text[key.end_mark.index : key.end_mark.index + 80].lstrip().startswith(":")
        has_values = not has_colon and any(value.value for _, value in node.value)
        return has_values and meaning(key.value) is not None and key.value not in HOLDER_KEYS

    def _error(self, node: Node, cause: str) -> InputError:
        return InputError(f"{self._path}, line {node.start_mark.line + 1}: {cause}")
