// The teacher's sheet after marking: who to reteach together, how, and the answers to their practice questions.

#import "print.typ": *
#show: house-style
#set text(size: 10pt)
#set page(footer: context text(size: 9pt, fill: quiet)[Groups for reteaching: not for students #h(1fr) #counter(page).display()])

#text(fill: quiet, data.title)
#v(0.8em, weak: true)
#text(size: 2em, weight: "bold")[Groups for reteaching]

#block(width: 100%, fill: luma(240), inset: 0.8em, radius: 3pt, data.note)

#let section(title, body) = block(width: 100%, above: 1.2em, inset: (top: 0.9em), stroke: (top: rule), {
  block(sticky: true, text(size: 1.15em, weight: "bold", title))
  body
})

#for (number, group) in data.groups.enumerate(start: 1) {
  section([#number. #texts.at(group.name)], {
    block(sticky: true, group.members.map(((name, evidence)) => box[#name #text(size: 0.85em, fill: quiet)[(#evidence)]]).join[, ])
    if group.hint != none { par[*Reteach.* #texts.at(group.hint)] }
    for practice in group.practice {
      block(breakable: false, above: 0.9em, table(
        columns: (auto, 1fr, 22%), stroke: none, align: horizon, inset: (x: 0.3em, y: 0.3em),
        table.cell(colspan: 2, text(size: 0.85em, fill: quiet)[Practice#if practice.students != "" [ for #practice.students]]),
        text(size: 0.85em, fill: quiet)[Answer],
        ..for ((stem, key), letter) in practice.questions.zip("ab".clusters()) { ([(#letter)], texts.at(stem), texts.at(key)) },
      ))
    }
  })
}

#if data.missed_nothing.len() > 0 { section[Missed nothing][#data.missed_nothing.join(", ")] }
