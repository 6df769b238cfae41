"""Parses untrusted XML. Entities are refused, nothing is fetched, and size and depth are limited."""

from collections.abc import Callable, Mapping
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from misstep.records import InputError

MAX_DEPTH = 100
MAX_ELEMENTS = 5_000_000

Handlers = Mapping[str, Callable[[Element], None]]
"""For each tag, a function to call when such an element ends. The element is then emptied, so that a long document is
never held in memory whole."""


class _Builder(TreeBuilder):
    """Builds a tree without namespaces, since they differ between versions of one format."""

    def __init__(self, name: str, handlers: Handlers) -> None:
        super().__init__()
        self._name, self._handlers, self._depth = name, handlers, 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"{self._name}: nested more than {MAX_DEPTH} levels deep. Export it again.")
        return super().start(tag.rpartition("}")[2], attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        node = super().end(tag.rpartition("}")[2])
        if handle := self._handlers.get(node.tag):
            handle(node)
            node.clear()
        return node


def check_elements(name: str, *contents: bytes | str) -> None:
    """Refuses documents that have too many elements in total. Counting them is a hundred times faster than parsing."""
    texts = (content.encode() if isinstance(content, str) else content for content in contents)
    if sum(text.count(b"<") - text.count(b"</") for text in texts) > MAX_ELEMENTS:
        raise InputError(f"{name}: more than {MAX_ELEMENTS:,} elements. Split it.")


def parse_xml(name: str, content: bytes | str, handlers: Handlers | None = None) -> Element:
    """The root of a document, with no namespaces on its tags."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    check_elements(name, content)
    parser = DefusedXMLParser(target=_Builder(name, handlers or {}))
    try:
        parser.feed(content.lstrip())
        root: Element = parser.close()
    except InputError:
        raise
    except DefusedXmlException as error:
        raise InputError(f"{name}: it declares XML entities, which Misstep does not read. Remove them.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name}: not well-formed XML ({error}). Export it again, or name its --encoding.") from error
    return root
