#set document(date: none)
#set page(paper: "a4", margin: 22mm, numbering: (n, of) => if of > 1 [#n], number-align: center)
#set text(font: ("New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono"), size: 11pt, lang: "en")
#set par(spacing: 0.95em)
#show heading: set block(above: 1.3em, below: 0.9em)
#show heading.where(level: 3): set text(size: 11pt)
#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")

#let (good, bad, doubtful) = (rgb("#1a7f37"), rgb("#c62828"), rgb("#8a5a00"))
#let status(colour, body) = block(above: 1.2em, text(fill: colour, body))

// A piece of a formula is kept on one line if it can be. What is wider than its place is shrunk.
#let piece(style, body) = box($style(#body)$)
#let fit(body) = box(baseline: 45%, layout(place => {
  let factor = calc.min(1, 0.9 * place.width / measure(body).width)
  scale(factor * 100%, reflow: true, box(width: measure(body).width + 1pt, body))
}))

// A line of working, with its reason beside it or under it.
#let hanging(body) = par(hanging-indent: 2em, body)
#let margin(body) = text(size: 10pt, fill: luma(70), body)
#let beside(formula, reason) = pad(left: 1.5em, grid(
  columns: (1fr, 36%), column-gutter: 1em, align: horizon, hanging(formula), margin(reason),
))
#let working(formula, reason) = if reason == [] { pad(left: 1.5em, hanging(formula)) } else {
  layout(place => if measure(formula).width + 2em.to-absolute() < 0.64 * place.width { beside(formula, reason) } else {
    pad(left: 1.5em, hanging(formula))
    beside([], reason)
  })
}
#let detail(body) = pad(left: 2.5em, block(stroke: (left: 0.6pt + luma(170)), inset: (left: 0.4em, y: 0.2em), body))

#let kept-whole(short, body) = block(breakable: not short, inset: (left: 1.5em), body)
#let ruled(header, ..cells) = kept-whole(cells.pos().len() <= 80, table(
  columns: header.len(), stroke: none, inset: (x: 0.6em, y: 0.45em), align: horizon,
  table.header(table.hline(stroke: 0.8pt), ..header, table.hline(stroke: 0.4pt)),
  ..cells, table.hline(stroke: 0.8pt),
))
#let squared(columns, ..cells) = kept-whole(cells.pos().len() <= 100, table(
  columns: columns, stroke: 0.4pt, inset: 0.4em, align: center + horizon,
  ..cells.pos().map(cell => grid(block(width: 2em), cell, align: center, inset: (y: 0.2em))),
))
#let item(label, words, marks, body) = {
  if marks != [] and body != [] { v(0.6em) }
  let opening = [#words#if marks != [] { box(); h(1fr); sym.wj; box(marks) }]
  grid(columns: (auto, 1fr), column-gutter: 0.6em, label, [#block(width: 100%, sticky: body != [], opening)#body])
}
// A question stays on the page of its room for an answer, if one page can hold both.
#let unbroken(body) = layout(place => block(
  width: 100%, breakable: measure(body, width: place.width).height > place.height, body,
))
#let typed(source) = pad(left: 1.5em, raw(source, block: true))
#let picture(svg, caption) = align(center, block(breakable: false, [#image(bytes(svg), format: "svg")#caption]))
