// What the printed documents share. Users' text arrives as JSON and is only ever shown, never evaluated.

#let data = json("data.json")
#let quiet = luma(90)
#let rule = 0.4pt + luma(170)

#let accents = ("˙": math.dot, "¨": math.dot.double, "^": math.hat, "~": math.tilde, "→": math.arrow)
#let bars = ("―", "¯", "‾")
#let glyph(value) = [#if value.codepoints().len() == 1 { symbol(value) } else { value }]
#let strut = box(height: 1em, baseline: 0.25em)  // so that neighbouring cells share a baseline

// A part of a formula, as in reports/formulas/parts.py: (kind, text, parts).
#let draw(part) = {
  let (kind, value, children) = part
  let parts = if kind == "grid" { () } else { children.map(draw) }
  let given(place) = if children.at(place) != ("row", "", ()) { parts.at(place) }
  if kind == "letter" or kind == "operator" { glyph(value) }
  else if kind == "sign" { math.class(if value in (",", ";") { "punctuation" } else { "normal" }, glyph(value)) }
  else if kind == "function" { math.op(value) }
  else if kind in ("number", "word", "text") { math.upright(text(value)) }
  else if kind == "space" { h(float(value) * 1em) }
  else if kind == "blank" { box(width: 2em, height: 0.7em, stroke: (bottom: 0.5pt)) }
  else if kind == "fenced" {
    let side(place) = glyph(children.at(place).at(1))
    math.lr(side(0) + parts.at(1) + side(2))
  }
  else if kind == "fraction" { math.frac(..parts) }
  else if kind == "stack" { math.vec(delim: none, ..parts) }
  else if kind == "root" { math.root(given(1), parts.first()) }
  else if kind == "scripts" { math.attach(parts.first(), b: given(1), t: given(2)) }
  else if kind == "over" or kind == "under" {
    let mark = children.last().at(1)
    if mark in bars { (if kind == "over" { math.overline } else { math.underline })(parts.first()) }
    else if kind == "over" and mark in accents { accents.at(mark)(parts.first()) }
    else if kind == "over" { math.attach(math.limits(parts.first()), t: parts.last()) }
    else { math.attach(math.limits(parts.first()), b: parts.last()) }
  }
  else if kind == "grid" {
    let columns = value.matches(regex("([lcr])(\\|?)")).map(column => column.captures)
    box(baseline: 50% - 0.25em, grid(
      columns: columns.len(),
      inset: (x: 0.35em, y: 0.15em),
      align: columns.map(((side, _)) => (l: left, c: center, r: right).at(side) + horizon),
      stroke: (x, y) => (
        top: if children.at(y).at(1) == "ruled" { 0.5pt },
        right: if columns.at(x).last() == "|" { 0.5pt },
      ),
      ..for (_, _, cells) in children {
        cells.map(cell => math.equation(strut + math.display(draw(cell)))) + ([],) * (columns.len() - cells.len())
      },
    ))
  }
  else if kind == "bold" { math.bold(parts.first()) }
  else if kind == "colour" { text(fill: rgb(data.colours.at(value)), parts.first()) }
  else if kind == "box" { box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.3em), math.equation(parts.first())) }
  else if kind == "strike" { math.cancel(parts.first()) }
  else if kind == "phantom" { hide(parts.first()) }
  else { parts.sum(default: []) }
}

// The segments of a text, as in reports/text_segments.py. Fractions keep their full size in a line, which then grows to fit them.
#let typeset(segments) = for segment in segments {
  if type(segment) == str { segment }
  else if "formula" in segment and segment.display { math.equation(block: true, draw(segment.formula)) }
  else if "formula" in segment { math.equation(math.display(draw(segment.formula))) }
  else if "rows" in segment {
    let width = calc.max(1, ..segment.rows.map(row => row.len()))
    table(
      columns: width, stroke: 0.5pt, inset: (x: 0.8em, y: 0.35em), align: center + horizon,
      ..for row in segment.rows { row.map(cell => strut + typeset(cell)) + ([],) * (width - row.len()) },
    )
  }
  else { box(width: 3em, stroke: (bottom: 0.5pt)) }
}

// Each distinct text is typeset once, and the rest of the data refers to it by its place.
#let texts = data.texts.map(typeset)

#let picture(file, tallest: 70mm) = layout(room => {
  let source = read(file, encoding: none)
  let natural = measure(image(source))
  let scale = calc.min(1, room.width / natural.width, tallest / natural.height)
  image(source, width: natural.width * scale)
})

#let code(value) = text(font: "DejaVu Sans Mono", size: 0.9em, tracking: 0.08em, value)

#let house-style(body) = {
  set document(title: data.title)
  set page(paper: data.paper, margin: (x: 18mm, top: 16mm, bottom: 20mm))
  set text(font: ("New Computer Modern", "Libertinus Serif", "New Computer Modern Math"), size: 11pt, lang: "en")
  show math.equation: set text(font: ("New Computer Modern Math", "Libertinus Serif"))
  show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
  body
}
