// The answers that were drawn when the site was built: see site/prepared.py.

class Prepared {
  lesson = null // unless the link is one that opens a lesson just as it was drawn
  place = 0 // in the story
  books = new Map()

  constructor(site, { links, choices, story }) {
    const sorted = (query) => (query.sort(), String(query))
    const query = new URLSearchParams(location.search)
    this.site = site
    this.story = story
    this.choices = new Map(choices)
    this.wanted = Object.fromEntries(choices.map(([name, [usual]]) => [name, query.getAll(name).at(-1) ?? usual]))
    if (!Object.entries(this.wanted).every(([name, value]) => this.choices.get(name).includes(value))) return
    for (const name of this.choices.keys()) query.delete(name)
    this.lesson = links.find(([link]) => sorted(new URLSearchParams(link)) === sorted(query))?.[1] ?? null
  }

  nameOf(wanted) {
    return [...this.choices.keys()].map((name) => wanted[name]).join("-")
  }

  book(path) {
    if (!this.books.has(path)) this.books.set(path, this.site.unpacked(path).then((file) => file.json()))
    return this.books.get(path)
  }

  async answer(path, name) {
    const { pieces, answers } = await this.book(path)
    const { html, frame, plots } = answers[name]
    const piece = (number) => pieces[number]
    return { ...answers[name], html: [html.map(piece).join("\n")], frame: piece(frame), plots: { ...plots, changes: plots.changes.map(piece) } }
  }

  opening(lesson = this.lesson, wanted = this.wanted) {
    return this.answer(`openings/${lesson}`, this.nameOf(wanted))
  }

  get storyBook() {
    return this.book(`stories/${this.nameOf(this.wanted)}`)
  }

  // What Python would answer, or null if only Python knows.
  async answerTo({ action, arguments: args, lesson: pressedIn }, { tick }) {
    let { lesson, wanted, place } = this
    if (pressedIn && pressedIn !== lesson) return null
    if (action === "prefer") wanted = { ...wanted, [args[0]]: args[1] }
    // Leaving stops an animation, and an embedded lesson gains a way back.
    else if (action === "visit" && tick === null && wanted.mode !== "embed") lesson = args[0]
    else if (lesson === this.story) place = (await this.storyBook).moves[place][JSON.stringify([action, ...args])]
    else return null
    if (place === undefined) return null
    const isUnderWay = lesson === this.story && place > 0
    const answer = await (isUnderWay ? this.answer(`stories/${this.nameOf(wanted)}`, place) : this.opening(lesson, wanted))
    Object.assign(this, { lesson, wanted, place })
    return answer
  }
}
