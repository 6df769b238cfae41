"""Try each limit on size, nesting and search through the real command, just under it and just past it.

    python benchmarks/input_limits.py [WORD]

Each run has one core, and is ended at 4 GB or 120 s. With WORD, only the limits that have it in their names are tried.
"""

import base64
import csv
import io
import json
import os
import re
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import xlsxwriter
from process_cost import ENVIRONMENT

from misstep.formats import archives, banks, cells, grid, safe_xml, sources
from misstep.formats.banks import html_question
from misstep.formats.workbooks import ods

MOST_MEMORY, MOST_SECONDS = 4 * 2**30, 120
HEADER, ROW = ["student", "question", "answer", "response"], ["s{:05}", "2/3 + 1/4", "11/12", "3/7"]
GIFT = "{:05} + 1 {=2 ~3 ~4}\n\n"
QUESTION = "<question type='shortanswer'><questiontext><text>1 + 1{}</text></questiontext>{}</question>"
ANSWER = "<answer fraction='100'><text>2</text></answer>"


def table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def filled(size, line, start="", end="", encoding="utf-8"):
    """Lines about 10,000 students, as many as fit in `size` bytes, and then spaces."""
    block = "".join(line.replace("{:05}", f"{n:05}") for n in range(10_000)).encode(encoding)
    start, end, space = (text.encode(encoding) for text in (start, end, " "))
    room = size - len(start + end)
    lines = (block * (room // len(block) + 1))[: room - room % (len(block) // 10_000)]
    return start + lines + end + space * ((room - len(lines)) // len(space))


def log(size, encoding="utf-8"):
    return filled(size, ",".join(ROW) + "\n", "\ufeff" + ",".join(HEADER) + "\n", encoding=encoding)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(height=2, width=4, size=0):
    """A log with one stray cell at its far corner, or with rows that make its sheet `size` bytes long."""
    with xlsxwriter.Workbook(data := io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER), sheet.write_row(1, 0, ROW), sheet.write(height - 1, width - 1, "3/7")
    with zipfile.ZipFile(data) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if size:
        start, mark, end = members["xl/worksheets/sheet1.xml"].decode().partition("</sheetData>")
        row = "<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in ROW * 3) + "</row>"
        members["xl/worksheets/sheet1.xml"] = filled(size - 2**16, row, start, mark + end)
    return zipped(members)


def open_document(filled_cells):
    """A log whose last row repeats."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    rows = [(1, HEADER), (filled_cells // 4 - 1, ROW), (1, ["x"] * (filled_cells % 4))]
    body = "".join(row.format(times, "".join(map(cell.format, texts))) for times, texts in rows)
    names = " ".join(f'xmlns:{name}="{name}"' for name in ("office", "table", "text"))
    content = f'<office:spreadsheet {names}><table:table table:name="A">{body}</table:table></office:spreadsheet>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def bank(stem="", inside=""):
    return f"<quiz>{QUESTION.format(stem, ANSWER + inside)}</quiz>".encode()


def picture(size):
    return bank(f'<![CDATA[<img src="data:image/png;base64,{base64.b64encode(bytes(size)).decode()}">]]>')


def with_responses(name, data):
    return {name: data}, ["questions.csv", "--responses", name]


def with_bank(data):
    return {"b.gift": data}, ["questions.csv", "--bank", "b.gift"]


def with_question(stem, key="7", response="8", *options):
    """One question, both new and in the past."""
    files = {"q.csv": table(["question", "answer"], [stem, key]), "r.csv": table(HEADER, ["s", stem, key, response])}
    return files, ["q.csv", "--responses", "r.csv", *options]


def padded(start, filler, length):
    return (start + filler * length)[:length]


LONG_SUM = " + ".join(f"{n}/{n + 1} × {n}.5" for n in range(2, 12))

# For each limit: its value, and a function from a size to the command's files and arguments.
LIMITS = {
    "file: UTF-16 log": (sources.MAX_BYTES, lambda n: with_responses("r.csv", log(n + n % 2, "utf-16-le"))),
    "file: JSON array": (
        sources.MAX_PARSED,
        lambda n: with_responses(
            "r.json", filled(n, json.dumps(dict(zip(HEADER, ROW, strict=True))) + ",", "[", "{}]")
        ),
    ),
    "file: size of a GIFT bank": (sources.MAX_PARSED, lambda n: with_bank(filled(n, GIFT.replace("+", "plus " * 150)))),
    "file: lines of a GIFT bank": (
        banks.MAX_LINES,
        lambda n: with_bank(filled(n // 2 * len(GIFT), GIFT) + b"\n" * (n % 2)),
    ),
    "file: typed CSV": (grid.STREAM_ABOVE_BYTES, lambda n: with_responses("r.csv", log(n))),
    "file: cell": (131_072, lambda n: with_responses("r.csv", table(HEADER, [*ROW[:3], "7" * n], ROW))),
    "file: title rows": (29, lambda n: with_responses("r.csv", table(*[["Year 7"]] * n, HEADER, ROW))),
    "file: columns": (cells.MAX_COLUMNS, lambda n: with_responses("r.csv", table(HEADER + ["x"] * (n - 4), ROW))),
    "file: columns of questions": (
        cells.MAX_COLUMNS,
        lambda n: with_responses(
            "r.csv", table(["name", *(f"{k} + 1" for k in range(n - 1))], ["s"] + ["3"] * (n - 1))
        ),
    ),
    "file: cells of a CSV": (
        cells.MAX_CELLS // 1000,
        lambda n: with_responses("r.csv", table(HEADER + ["x"] * 996, *[ROW] * (n - 1))),
    ),
    "file: cells of a workbook": (cells.MAX_CELLS // 1000, lambda n: with_responses("r.xlsx", workbook(n, 1000))),
    "file: cells of an ODS": (ods.MAX_FILLED, lambda n: with_responses("r.ods", open_document(n))),
    "file: unpacked workbook": (
        archives.MAX_UNPACKED // 2**16,
        lambda n: with_responses("r.xlsx", workbook(size=n * 2**16)),
    ),
    "file: unpacked zip": (archives.MAX_UNPACKED, lambda n: with_responses("r.zip", zipped({"r.csv": log(n)}))),
    "file: members of a zip": (
        archives.MAX_MEMBERS,
        lambda n: ({"b.zip": zipped({f"{k}.xml": bank() for k in range(n)})}, ["b.zip"]),
    ),
    "file: tables in a zip": (
        cells.MAX_SHEETS,
        lambda n: with_responses("r.zip", zipped({f"{k}.csv": table(HEADER, ROW) for k in range(n)})),
    ),
    "file: XML levels": (
        safe_xml.MAX_DEPTH,
        lambda n: ({"b.xml": bank("", "<a>" * (n - 2) + "</a>" * (n - 2))}, ["b.xml"]),
    ),
    "file: XML elements": (safe_xml.MAX_ELEMENTS, lambda n: ({"b.xml": bank("", "<a/>" * (n - 6))}, ["b.xml"])),
    "file: picture": (html_question.MAX_PICTURE, lambda n: ({"b.xml": picture(n)}, ["b.xml"])),
    "stem: words": (
        10_000,
        lambda n: with_question(padded("Work out 3 + 4. ", "Find the total area left. ", n - 1) + "?"),
    ),
    "stem: letters and signs": (10_000, lambda n: with_question(padded("Simplify ", "a+b, ", n - 1) + "?")),
    "stem: open LaTeX": (10_000, lambda n: with_question(padded("", r"\(\frac{$", n - 1) + "?")),
    "stem: numbers": (200, lambda n: with_question("Find the mean of " + ", ".join(["7"] * n))),
    "stem: numbers in a story": (200, lambda n: with_question(" ".join(f"Kim buys {k + 2} pens." for k in range(n)))),
    "stem: equations": (
        6,
        lambda n: with_question(" and ".join(f"{k + 2}x + y = {k + 9}" for k in range(n)), "x = 1, y = 7"),
    ),
    "stem: operations in words": (60, lambda n: with_question("What is 7" + " plus 1" * n, str(7 + n))),
    "mathematics: length": (2_000, lambda n: with_question(" + ".join(["1" * 47] * 40).rjust(n, "1"), "")),
    "mathematics: length of a response": (
        2_000,
        lambda n: with_question("3 + 4", "7", padded("", "(x+1)^9+", n - 1) + "1"),
    ),
    "nesting: brackets": (59, lambda n: with_question("(1 + " * n + "1" + ")" * n, str(n + 1))),
    "nesting: sums": (60, lambda n: with_question(" + ".join(f"{k}/{k + 1}" for k in range(1, n)), "")),
    "nesting: fractions": (59, lambda n: with_question(r"\frac{1}{" * n + "2" + "}" * n, "")),
    "nesting: a response": (59, lambda n: with_question("3 + 4", "7", r"\sqrt{" * n + "2" + "}" * n)),
    "number: written": (100, lambda n: with_question(f"{'7' * n} ÷ {'3' * (n // 2)}", "1")),
    "number: factors": (
        100,
        lambda n: with_question(f"Find the highest common factor of {'7' * n} and {'7' * (n - 1)}"),
    ),
    "number: calculated": (
        1_200,
        lambda n: with_question(f"9^{round(n * 1.047) + 9 * (n > 1200)} ÷ 9^{round(n * 1.047) - 1}", "9"),
    ),
    "number: factorial": (400, lambda n: with_question(f"{n}! ÷ {n - 1}!", str(n))),
    "search: factorising": (12, lambda n: with_question(f"Factorise x^{n} y^4 - 1", "")),
    "search: iterations": (
        10_000,
        lambda n: with_question(LONG_SUM, "", "1", *f"--method paper --iterations {n} --depth 50 --breadth 20".split()),
    ),
    "search: listing": (100, lambda n: with_question(LONG_SUM, "", "1", "--distractors", str(n))),
}


def run_generate(files, arguments):
    """The outcome of `generate` on some files, with its seconds of CPU and its megabytes."""
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile("w+") as output:
        for file, data in ({"questions.csv": table(["question"], ["3/5 + 1/6"])} | files).items():
            Path(name, file).write_bytes(data)
        files.clear()
        command = [sys.executable, "-m", "misstep", "generate", *arguments, "--out", "out"]
        process = psutil.Popen(command, cwd=name, stdout=output, stderr=output, env=ENVIRONMENT)
        before, start, peak = os.times(), time.monotonic(), 0
        while process.poll() is None:
            with suppress(psutil.Error):  # The process may end at any moment.
                peak = max(peak, process.memory_info().rss)
            if peak > MOST_MEMORY or time.monotonic() - start > MOST_SECONDS:
                process.kill()
            time.sleep(0.01)
        output.seek(0)
        text, after = output.read(), os.times()
    is_listed = re.search("left out|cannot be read|is not in the file", text)
    outcome = {0: "listed" if is_listed else "done", 2: "refused"}.get(process.returncode)
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return outcome or f"FAILED {text.strip()[-200:]!r}", seconds, peak / 2**20


def main():
    with suppress(AttributeError):  # macOS cannot pin a process to a core.
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])
    print("| Limit | At it | CPU s | MB | Past it | CPU s | MB |\n|---|---|---|---|---|---|---|")
    failed = False
    for name, (limit, make) in LIMITS.items():
        if "".join(sys.argv[1:]) in name:
            both = [run_generate(*make(size)) for size in (limit, limit + 1)]
            failed |= any(outcome.startswith("FAILED") for outcome, _, _ in both)
            print(f"| {name} |", *(f"{outcome} | {cpu:.1f} | {peak:,.0f} |" for outcome, cpu, peak in both), flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
