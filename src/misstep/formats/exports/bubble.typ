// A letter in its circle. Scans are compared with this, so papers that have been printed rely on its look.

#let bubble(letter, radius) = circle(
  radius: radius * 1mm, stroke: 0.6pt, inset: 0pt,
  align(center + horizon, text(font: "New Computer Modern", size: 8.8pt, letter)),
)
