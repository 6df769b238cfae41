// Feedback slips, to be cut apart. Each holds one student's own answers, and no diagnosis.

#import "print.typ": *
#show: house-style
#set page(margin: (x: 15mm, y: 9mm))
#set text(size: 10.5pt)
#set par(leading: 0.55em, spacing: 0.75em)

#let part(title, body) = block(above: 1.1em, {
  block(sticky: true, below: 0.65em, text(size: 0.95em, weight: "bold", title))
  body
})

#let working(steps) = grid(
  columns: (1.1em, 1fr),
  row-gutter: 0.75em,
  ..for step in steps {
    let (..said, last) = step.parts.map(place => texts.at(place))
    (if step.is_wrong { sym.crossmark.heavy } else { text(fill: quiet, sym.bullet) }, {
      for words in said { block(below: 0.55em, text(size: 0.92em, words)) }
      last
    })
  },
)

#let answers(miss) = {
  if miss.response == none [You gave no answer.] else [You answered #texts.at(miss.response).]
  [ The answer is #texts.at(miss.key).]
}

#let slip(one) = {
  grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, text(size: 1.3em, strong(one.name)), text(fill: quiet)[#one.group #h(0.8em) #data.title])
  block(width: 100%, fill: luma(240), inset: 0.7em, radius: 3pt, {
    [*Question #one.number.* #texts.at(one.stem)]
    for file in one.pictures { picture(file, tallest: 40mm) }
    for description in one.missing { block(text(fill: quiet, emph[Picture: #description])) }
    parbreak()
    answers(one)
  })
  let mistake = {
    if one.steps.len() > 0 { part[What you may have done][#working(one.steps)] }
    if one.check != none { part[Check your answer][#texts.at(one.check)] }
    if one.why != none {
      part(if one.steps.len() > 0 [Why that does not work] else [What may have gone wrong], texts.at(one.why))
    }
  }
  let solution = if one.solution.len() > 0 { part[A way that works][#working(one.solution)] }
  let sides = (mistake, solution).filter(side => side != none)
  if sides.len() > 0 { block(above: 1.1em, grid(columns: (1fr,) * sides.len(), column-gutter: 7mm, ..sides)) }
  if one.from_teacher.len() > 0 { part[From your teacher][#one.from_teacher.map(place => texts.at(place)).join(parbreak())] }
  part(if one.practice.len() > 0 [Now try these] else [Now try it again, and show your working], grid(
    columns: (1fr, 1fr),
    column-gutter: 7mm,
    ..one.practice.zip("ab".clusters()).map(((stem, letter)) => [(#letter) #texts.at(stem)]),
  ) + v(15mm))
  if one.others.len() > 0 {
    set text(size: 0.9em)
    strong[Also look again at]
    for other in one.others [ #h(0.6em) question~#other.number (the answer is #texts.at(other.key))]
  }
}

// A slip stays on one page. One that is too long for that has its pages to itself.
#for one in data.slips {
  let framed(breakable) = block(
    width: 100%, breakable: breakable, spacing: 0pt, inset: (y: 5mm),
    stroke: (bottom: (thickness: 0.5pt, paint: quiet, dash: "dashed")), slip(one),
  )
  context if measure(framed(false), width: page.width - 30mm).height < page.height - 18mm { framed(false) } else {
    pagebreak(weak: true)
    framed(true)
    pagebreak(weak: true)
  }
}
