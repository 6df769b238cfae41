// The teacher's key: who has which sheet, the misconceptions, and what lies behind each option.
// A long key is typeset in parts, so the data may hold only some of the students and sheets.

#import "print.typ": *
#show: house-style
#set text(size: 10pt)
#set page(footer: context text(size: 9pt, fill: quiet)[Teacher’s key: not for students #h(1fr) #counter(page).display()])
#set table(stroke: (_, y) => (bottom: if y == 0 { 0.7pt } else { rule }), inset: (x: 0.45em, y: 0.45em))
#set table.cell(breakable: false)
#show table.cell.where(y: 0): strong
#show heading: set block(above: 1.6em, below: 0.8em)

#counter(page).update(data.first_page)

#if data.first_page == 1 [
  #text(fill: quiet, data.title)
  #v(0.8em, weak: true)
  #text(size: 2em, weight: "bold")[Teacher’s key]

  #for note in data.notes { block(width: 100%, fill: luma(240), inset: 0.8em, radius: 3pt, above: 0.7em, note) }

  = Who gets which, and their keys
]

#if data.seats.len() > 0 {
  table(
    columns: (2fr, auto, 1.4fr, 2fr),
    table.header[Student][Class][Sheet][Keys, in fives],
    ..for seat in data.seats {
      let version = if data.versions [Version #seat.version · ]
      (seat.name, seat.group, text(fill: quiet, version + code(seat.code)), strong(code(seat.keys)))
    },
  )
}

#if data.has_questions [
  = Questions
  #table(
    columns: (auto, 1fr, auto),
    align: horizon,
    table.header[][Question][Key],
    ..for (number, question) in data.questions.enumerate(start: 1) {
      (strong(str(number)), table.cell(breakable: true, texts.at(question.stem)), box(width: 9em, texts.at(question.key)))
    },
  )

  #if data.misconceptions.len() > 0 [
    = Misconceptions behind the options
    #table(
      columns: (auto, 1fr, 1fr),
      table.header[][Misconception][How to reteach],
      ..for (label, name, hint) in data.misconceptions { (strong(label), texts.at(name), texts.at(hint)) },
    )
  ]

  #pagebreak(weak: true)
  = Each sheet
  The key is shaded. A star marks the option that the sheet’s students are likeliest to choose if they go wrong.
  #v(0.5em)
]

#let option-cell(option) = table.cell(fill: if option.role == "key" { luma(228) }, {
  texts.at(option.text)
  h(0.5em)
  if option.role == "key" { sym.checkmark } else {
    if data.spelt_out { parbreak() }
    set text(size: 0.82em, fill: quiet)
    if option.role == "personal" { text(fill: black, sym.star.filled) + [~] }
    texts.at(option.reason)
  }
})

#let sheet-table(sheet) = block(breakable: data.spelt_out or data.questions.len() > 20, below: 1.5em, {
  let width = calc.max(..sheet.items.map(options => options.len()))
  set par(spacing: 0.6em, leading: 0.45em)
  block(sticky: true)[#strong(sheet.title) #h(1fr) #code(sheet.code)]
  table(
    columns: (auto,) + (1fr,) * width,
    align: if data.spelt_out { top } else { horizon },
    inset: (x: 0.35em, y: if data.spelt_out { 0.5em } else { 0.3em }),
    table.header([], ..data.letters.clusters().slice(0, width)),
    ..for (number, options) in sheet.items.enumerate(start: 1) {
      (strong(str(number)),) + options.map(option-cell) + ([],) * (width - options.len())
    },
  )
})

#if data.spelt_out { data.sheets.map(sheet-table).join() } else if data.sheets.len() > 0 {
  set text(size: 8.5pt)
  columns(data.columns, gutter: 2em, data.sheets.map(sheet-table).join())
}
