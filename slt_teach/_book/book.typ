// The pages of the book and of a handout. The functions are called from the Python beside this file.

#let title = sys.inputs.title
#let is-book = sys.inputs.form == "book"
#let is-a4 = sys.inputs.paper == "a4"
#let warm = rgb("#b35900")
#let small-view-width = 95mm // Two of them reach a little into the margins.

#set document(title: title, keywords: sys.inputs.record)

// Each chapter leaves a record of its number, its title and its part.
#let running-head = context {
  let page = here().page()
  let begun = query(<chapter>).filter(chapter => chapter.location().page() <= page)
  if begun == () or begun.last().location().page() == page { return }
  let chapter = begun.last().value
  set text(size: 9pt, fill: faint)
  grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    [#if chapter.number != "" [#chapter.number#h(0.7em)]#emph(chapter.title)],
    if is-book { chapter.part } else { title },
  )
}

#set page(
  paper: if is-a4 { "a4" } else { "us-letter" },
  margin: (x: ((if is-a4 { 210mm } else { 8.5in }) - text-width) / 2, top: 25mm, bottom: 23mm),
  header: running-head,
  numbering: "1",
)

#show heading: set text(fill: ink)
#show heading.where(level: 1): set text(size: 25pt)
#show heading.where(level: 1): set block(above: 0pt, below: 9mm)
#show heading.where(level: 2): set text(size: 14.5pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 3): set text(size: 12pt)
#show heading.where(level: 3): set block(above: 1.5em, below: 0.8em)
#show "∎": mark => h(0.6em) + h(1fr) + sym.wj + mark

// Links

#let page-of(key) = context counter(page).at(label(key)).first()
#let anchor(key: "", _) = [#metadata(none)#label(key)]
#let go(key: "", body) = link(label(key), body)
#let go-to-page(key: "", body) = link(label(key))[#body (page~#page-of(key))]

// The title page, the contents, and the opening of a chapter

#let contents = context {
  set par(justify: false)
  let part = ""
  let chapters = query(<chapter>)
  for (i, chapter) in chapters.enumerate() {
    if chapter.value.part not in (part, "") {
      part = chapter.value.part
      block(above: 1.7em, sticky: true, text(size: 12.5pt, fill: warm, smallcaps(part)))
    }
    let line(number, words, place) = grid(
      columns: (2em, 1fr, 2.2em),
      align: (left, left, right + bottom),
      number, link(place, text(fill: black, words)), link(place, text(fill: black)[#counter(page).at(place).first()]),
    )
    let sections = selector(heading.where(level: 2)).after(chapter.location())
    if i + 1 < chapters.len() { sections = sections.before(chapters.at(i + 1).location()) }
    block(above: 1.1em, breakable: false, {
      strong(line(chapter.value.number, chapter.value.title, chapter.location()))
      set text(size: 10pt)
      set block(spacing: 0.55em)
      let dots = box(width: 1fr, inset: (left: 0.4em), text(fill: faint, repeat(gap: 0.4em)[.]))
      if chapter.value.listed == "yes" {
        for section in query(sections) {
          if section.body not in ([Recap], [Further reading]) {
            line([], section.body + dots, section.location())
          }
        }
      }
    })
  }
}

#let front-matter(preface) = {
  page(numbering: none, {
    set par(justify: false, leading: 0.45em)
    v(2fr)
    line(length: 100%, stroke: 2pt + ink)
    block(above: 9mm, below: 9mm, text(size: 32pt, weight: "bold", fill: ink, hyphenate: false, title))
    line(length: 100%, stroke: 0.6pt + ink)
    text(size: 15pt)[Course notes, with exercises and answers]
    parbreak()
    text(size: 15pt, fill: warm, sys.inputs.extent)
    v(3fr)
  })
  heading(level: 1)[Contents]
  contents
  pagebreak()
  heading(level: 1)[How to read these pages]
  preface
}

#let chapter(key: "", number: "", part: "", listed: "", body) = {
  pagebreak(weak: true)
  [#metadata((number: number, title: body, part: part, listed: listed))<chapter>]
  anchor(key: key, none)
  if is-book { v(10mm) }
  block(below: 6mm, text(size: 12.5pt, fill: warm, smallcaps(if is-book { part } else { title })))
  heading(level: 1, if number == "" { body } else [#number#h(0.5em) #body])
}

// Statements

#let result(body) = block(spacing: 1.2em, kept-together(
  90mm,
  (fill: rgb("#eef4fb"), stroke: (left: 2pt + ink), inset: (x: 10pt, y: 9pt)),
  body,
))

#let question(body) = block(spacing: 1.2em, kept-together(
  90mm,
  (fill: rgb("#fdf5ea"), stroke: (left: 2pt + warm), inset: (x: 10pt, y: 9pt)),
  body,
))

#let aside-title(body) = block(sticky: true, text(fill: faint, strong(body)))
#let aside(body) = block(
  width: 100%,
  spacing: 1.2em,
  stroke: (left: 0.8pt + luma(185)),
  inset: (left: 10pt, y: 2pt),
  text(size: 10pt, body),
)

// Answers

// It stands at the right end of the question's last line, or of a line of its own.
#let answer-pointer(key: "", name: "", title: "", _) = {
  let words = if name.starts-with("Exercise") { title } else [#name. #title]
  let pointer = text(size: 9.5pt, style: "italic", go(key: key)[#words: page #page-of(key)])
  anchor(key: key + " asked", none)
  h(1fr) + sym.zws + box() + h(1fr) + sym.wj + box(inset: (left: 1em), pointer)
}

#let answers(_) = {
  pagebreak(weak: true)
  heading(level: 2)[Answers]
}

#let answer(key: "", name: "", title: "", body) = {
  set text(size: 10pt)
  block(sticky: true, above: 1.4em, below: 0.75em, {
    anchor(key: key, none)
    strong(if title == "Answer" { name } else [#name: #title])
    h(0.8em)
    emph(go(key: key + " asked")[page #page-of(key + " asked")])
  })
  body
}

// Code and what it shows

#let code(continued: "", body) = block(
  above: 1.1em,
  below: if continued == "" { 1.1em } else { 0pt },
  sticky: continued != "",
  kept-together(60mm, (fill: luma(244), inset: (x: 5pt, y: 6pt)), body),
)

#let printed(body) = block(
  above: 0pt,
  below: 1.1em,
  kept-together(60mm, (stroke: 0.6pt + luma(228), inset: (x: 5pt, y: 6pt)), body),
)

#let shown(body) = block(width: 100%, above: 0.6em, below: 1.1em, body)

#let plot(path: "", _) = block(width: 100%, above: 1em, align(center, image(path)))

#let view(path, alt, caption, numbers) = {
  set par(justify: false, leading: 0.45em, spacing: 0.45em)
  set align(center)
  set text(hyphenate: false)
  par(text(size: 9.5pt, caption))
  image(path, alt: alt, width: 100%)
  par(text(size: 8pt, fill: faint, numbers.replace(" = ", "\u{a0}=\u{a0}")))
}

#let starting-view(path: "", alt: "", setting: "", numbers: "", _) = align(center, block(
  width: 132mm,
  above: 0.9em,
  below: 1.3em,
  breakable: false,
  view(path, alt, if setting != "" [*At the start:* #setting], numbers),
))

#let moved-view(path: "", alt: "", setting: "", numbers: "", _) = box(
  width: small-view-width,
  baseline: top,
  inset: (x: 1mm),
  block(stroke: (top: 0.5pt + luma(190)), inset: (top: 2mm), view(
    path,
    alt,
    text(fill: ink, strong(setting)),
    numbers,
  )),
)

#let side-by-side(body) = block(
  spacing: 1.2em,
  breakable: false,
  pad(x: text-width / 2 - small-view-width - 0.5mm, block(width: 100%, align(center, body))),
)
