// The type of every PDF, and the functions that markup.py calls.

#let ink = rgb("#1b4f8a")
#let faint = luma(95)
#let sans = "DejaVu Sans"
#let text-width = 160mm

#set text(font: ("Libertinus Serif", "New Computer Modern Math", sans), size: 11pt, lang: "en")
#set par(justify: true, leading: 0.62em, spacing: 1.1em)
#set list(indent: 0.6em, spacing: 0.85em)
#set enum(indent: 0.4em, spacing: 0.85em)
#show math.equation: set text(font: ("New Computer Modern Math", "Libertinus Serif"))
#show link: set text(fill: ink)
#show heading: set par(justify: false)
#show heading: set text(hyphenate: false)

// A hundred columns of code fit the width of the text.
#show raw: set text(font: "DejaVu Sans Mono", hyphenate: false)
#show raw.where(block: true): set text(size: 7.3pt)
#show raw.where(block: true): set par(justify: false, leading: 0.6em)

// Make the content smaller if it is wider than the text.
#let fitted(body) = layout(space => {
  let width = measure(body).width
  if width <= space.width { return body }
  scale(space.width / width * 100%, reflow: true, box(width: width, body))
})

// A block that is kept on one page, unless it is taller than the limit.
#let kept-together(limit, style, body) = layout(space => {
  let height = measure(width: space.width, body).height
  block(width: 100%, breakable: height > limit, ..style, body)
})

// The words before a displayed formula stay on its page.
#let lead-in(body) = block(width: 100%, sticky: true, body + parbreak())

#let displayed(formula) = block(width: 100%, fitted(formula))

#let picture(body) = block(width: 100%, align(center, body))

#let quotation(body) = block(inset: (left: 1em, y: 0.2em), stroke: (left: 1pt + luma(190)), body)

#let ruled-table(columns: 1, ..cells) = {
  set text(size: if columns > 6 { 8pt } else { 10pt })
  set par(justify: false)
  let rule(x, y) = (top: if y <= 1 { 0.6pt } else { 0.3pt + luma(210) }, bottom: 0.6pt)
  let body = table(columns: columns, align: left, stroke: rule, inset: (x: 6pt, y: 4.5pt), ..cells)
  // A table of many columns is one of numbers, whose cells cannot be broken.
  kept-together(110mm, (:), align(center, if columns > 6 { fitted(body) } else { body }))
}
