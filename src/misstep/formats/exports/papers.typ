// The students' copies. Their data holds no key and no diagnosis.
//
// It is typeset twice. First page_mapping.py makes the page maps from its landmarks. Then it is printed with each
// page's code. Whatever differs between the two, or between students, must stay in the margins. Those have a file of
// their own, which is read only as they are drawn, so that Typst can reuse its layout of the rest.

#import "print.typ": *
#import "bubble.typ": bubble
#show: house-style
#set page(margin: (top: 29mm, bottom: 28mm))

#let landmark(corner, ..name) = if data.landmarks { place(corner, [#metadata(name.pos())<landmark>]) }

#let measured(body, name, ..options) = block(spacing: 0pt, ..options, {
  landmark(top + left, name, "start")
  body
  landmark(bottom + right, name, "end")
})

#let indent = 1.4em + 0.6em * str(data.questions.len()).len()

// Each letter has clear paper round it, so that a ring or a tick touches neither the print nor another letter.
#let option-grid(options, across) = grid(
  columns: (auto, 1fr) * across,
  column-gutter: 3mm,
  row-gutter: 4.3mm,
  align: horizon,
  ..for (letter, option) in data.letters.clusters().zip(options) {
    (measured(bubble(letter, data.bubble_radius), "bubble"), measured(texts.at(option), "text"))
  },
)

// Room for working puts a question's options nearer to the next question than to their own, so a line parts them.
// It lies below the area that is read, where it would be taken for writing.
#let ending = if data.room_for_working { (inset: (bottom: 7mm), stroke: (bottom: rule), below: 4mm) } else { (below: 6mm) }

#let item(number, question, options, across) = block(breakable: question.long, ..ending, {
  landmark(top + left, "question", "start")
  grid(
    columns: (1fr,),
    row-gutter: 3.5mm,
    measured(pad(left: indent, {
      box(width: 0pt, move(dx: -indent, box(width: indent, strong[#number.])))
      texts.at(question.stem)
      for file in question.pictures { picture(file) }
      for description in question.missing { block(text(fill: quiet, emph[Picture: #description])) }
    }), "text"),
    ..if data.room_for_working { (block(height: 22mm, breakable: false),) },
    pad(left: indent, option-grid(options, across)),
  )
})

#let at((x, y), body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)

// A line that is too long for its place is made smaller.
#let fitted(body) = layout(room => {
  let natural = measure(body).width
  if natural <= room.width { body } else { scale(room.width / natural * 100%, reflow: true, box(width: natural + 1pt, body)) }
})

#let margins(paper) = {
  let number = counter(page).get().first()
  let side = data.corner_mark_side
  for (x, y) in data.corner_marks { at((x - side / 2, y - side / 2), square(size: side * 1mm, fill: black)) }
  for (x, y, ..) in data.qr_boxes { at((x, y), image(bytes(paper.qr_codes.at(number - 1)), width: data.qr_side * 1mm)) }

  set align(left)
  at((18, 8), block(width: 100% - 55mm, height: 16mm, inset: (bottom: 2mm), stroke: (bottom: 0.8pt), grid(
    columns: (1fr, auto),
    rows: (1fr, auto),
    column-gutter: 1em,
    align: (x, y) => (left, right).at(x) + (horizon, bottom).at(y),
    fitted(text(fill: quiet, (data.title, paper.group).filter(part => part != "").join([ · ]))),
    text(size: 9pt, fill: quiet)[Sheet #text(size: 11pt, fill: black, code(paper.code))],
    fitted(text(size: 1.5em, weight: "bold", if paper.name == "" [Name #box(width: 12em, stroke: (bottom: rule))] else { paper.name })),
    text(size: 9pt, fill: quiet)[page #number of #paper.qr_codes.len()],
  )))
  place(bottom + right, dx: -18mm, dy: -9.5mm, text(size: 9pt, fill: quiet)[
    Fill in one circle for each question. To change it, cross it out and fill in another.
  ])
}

#for (place, sheet) in data.papers.enumerate() {
  if place > 0 { pagebreak(weak: true, to: if data.single_sided { none } else { "odd" }) }
  set page(foreground: context {
    let papers = json("margins.json")
    if papers != none { margins(papers.at(place)) }
  })
  counter(page).update(1)
  landmark(top + left, "paper", "start")
  for (number, (question, (options, across))) in data.questions.zip(data.sheets.at(sheet)).enumerate(start: 1) {
    item(number, question, options, across)
  }
}
