// The students' copies. Their data holds no key and no diagnosis.

#import "print.typ": *
#show: house-style

#let picture(file) = layout(room => {
  let source = read(file, encoding: none)
  let natural = measure(image(source))
  let scale = calc.min(1, room.width / natural.width, 70mm / natural.height)
  image(source, width: natural.width * scale)
})

#let indent = 1.4em + 0.6em * str(data.questions.len()).len()

#let bubble(letter) = circle(radius: 0.72em, stroke: 0.6pt, inset: 0pt, align(center + horizon, text(size: 0.8em, letter)))

#let item(number, question, options, across) = block(breakable: question.long, below: 1.35em, {
  grid(
    columns: (1fr,),
    row-gutter: 0.75em,
    pad(left: indent, {
      box(width: 0pt, move(dx: -indent, box(width: indent, strong[#number.])))
      texts.at(question.stem)
      for file in question.pictures { picture(file) }
      for description in question.missing { block(text(fill: quiet, emph[Picture: #description])) }
    }),
    pad(left: indent, grid(
      columns: (auto, 1fr) * across,
      column-gutter: 0.55em,
      row-gutter: 0.5em,
      align: horizon,
      ..for (letter, option) in data.letters.clusters().zip(options) { (bubble(letter), texts.at(option)) },
    )),
  )
})

#for (place, paper) in data.papers.enumerate() {
  if place > 0 { pagebreak(weak: true, to: if data.single_sided { none } else { "odd" }) }
  set page(footer: context text(size: 9pt, fill: quiet)[
    #paper.name #h(1fr) #code(paper.code) #h(1em) page #counter(page).display()
  ])
  counter(page).update(1)
  block(below: 1.4em, inset: (bottom: 0.8em), stroke: (bottom: 0.8pt), grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    {
      text(fill: quiet, (data.title, paper.group).filter(part => part != "").join([ · ]))
      v(0.7em, weak: true)
      text(size: 1.6em, weight: "bold", if paper.name == "" [Name #box(width: 12em, stroke: (bottom: rule))] else { paper.name })
    },
    align(right)[
      #text(size: 9pt, fill: quiet)[Mark one letter for each question. #h(1em) Sheet]
      #box(stroke: 0.6pt, radius: 3pt, inset: (x: 0.5em), outset: (y: 0.45em), code(paper.code))
    ],
  ))
  for (number, (question, (options, across))) in data.questions.zip(data.sheets.at(paper.code)).enumerate(start: 1) {
    item(number, question, options, across)
  }
}
