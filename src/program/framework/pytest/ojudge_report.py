"""Writes the report and the progress file, which docs/suites.md describes."""

from __future__ import annotations

import os
import re

LONGEST_TEXT = 4000
# An attribute would lose its white space. xml.sax.saxutils, which does the same, is slow to import.
ESCAPES = {ord(character): f"&#{ord(character)};" for character in '<>&"\t\r\n'}


def xml_text(text: str) -> str:
    """Shortens and escapes a text, and replaces the characters that XML cannot hold."""
    if len(text) > LONGEST_TEXT:
        text = text[: LONGEST_TEXT // 2] + "\n…\n" + text[-LONGEST_TEXT // 2 :]
    text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)
    return text.translate(ESCAPES)


class Element:
    def __init__(self, tag: str, attributes: dict[str, str], text: str = "") -> None:
        self.tag = tag
        self.attributes = attributes
        self.text = text
        self.children: list[Element] = []

    def __str__(self) -> str:
        attributes = "".join(
            f' {key}="{xml_text(value)}"' for key, value in self.attributes.items()
        )
        content = xml_text(self.text) + "".join(map(str, self.children))
        return f"<{self.tag}{attributes}>{content}</{self.tag}>"


def dotted(node: str) -> list[str]:
    """The module, the classes and the function in one of pytest's ids, without its arguments."""
    path = node.partition("[")[0]
    return re.sub(r"\.py(?=::|$)", "", path).replace("/", ".").split("::")


def testcase(node: str) -> Element:
    """The element for a test, a class or a file, named after pytest's id."""
    *scopes, name = dotted(node)
    _, bracket, arguments = node.partition("[")
    names = {"classname": ".".join(scopes), "name": name + bracket + arguments}
    return Element("testcase", {"id": node, **names})


class Report:
    def __init__(self, report: str, progress: str) -> None:
        self.report = os.open(report, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.progress = os.open(progress, os.O_WRONLY | os.O_CREAT, 0o600)
        self.pid = os.getpid()

    def start(self, test_id: str) -> None:
        os.ftruncate(self.progress, 0)
        os.pwrite(self.progress, test_id.encode(), 0)

    def add(self, case: Element) -> None:
        # A process that a test forked must not go on to run the other tests.
        if os.getpid() != self.pid:
            os._exit(0)
        os.write(self.report, f"{case}\n".encode())
        self.start("")

    def add_fault(self, node: str, fault: Element) -> None:
        """For a file or a class, all of whose tests have this fault."""
        case = testcase(node)
        case.children.append(fault)
        self.add(case)
