// The browser's part in a tour: the list that a lecturer is writing, and the speaker's window.

const DRAFT = "iforest-lab/tour-draft"
const PREFERENCES = ["lang", "theme"]

class Tours {
  constructor(page) {
    this.page = page
    if (page.isEmbedded) return
    // One channel for each visit, so that two lectures in one browser keep their own notes.
    this.name = `iforest-lab/notes/${page.surroundings.link.visit}`
    this.channel = new BroadcastChannel(this.name)
    this.channel.onmessage = ({ data: [action, ...args] }) => {
      if (action === "hello") this.tell()
      else if (this.takes(action)) page.ask(action, args)
    }
    addEventListener("pagehide", () => this.channel.postMessage({ notes: "" }))
    addEventListener("pageshow", () => this.tell())
    page.root.addEventListener("input", ({ target }) => target === this.list && this.keep(target.value))
    // In the list, the clicker's keys move the caret.
    page.root.addEventListener("keydown", (event) => event.target === this.list && event.stopPropagation())
    page.root.addEventListener("click", (event) => this.stepLesson(event), { capture: true })
    try {
      this.draft = sessionStorage.getItem(DRAFT)
    } catch {} // An embedded page may be denied storage. The draft then lasts until a reload.
  }

  get list() {
    return this.page.root.querySelector("#tour-list")
  }

  // A tour's clicks must count even if they were made before its next lesson had opened.
  takes(action) {
    return action === "tour" || (action === "advance" && Boolean(this.page.content.notes))
  }

  // A lesson's own Next button is not the clicker, except in the first lesson, which is a story.
  stepLesson(event) {
    const button = event.target.closest('.stage:not(.start) [data-action="advance"]')
    if (!button || button.ariaDisabled === "true" || !this.takes("advance")) return
    event.stopPropagation()
    this.page.ask("tour", ["within", ...JSON.parse(button.dataset.arguments)])
  }

  update() {
    const { notes, frame } = this.page.content
    if (!this.channel) return
    if (notes !== this.told?.notes || frame.style !== this.told?.frame.style) this.tell()
    if (!this.list) return
    const text = this.draft || this.page.root.querySelector("#tour-problems").dataset.list
    if (this.list.value !== text && this.page.typing !== this.list) this.list.value = text
  }

  tell() {
    const { notes, frame } = this.page.content
    this.channel.postMessage((this.told = { notes, frame }))
  }

  keep(draft) {
    this.draft = draft
    try {
      sessionStorage.setItem(DRAFT, draft)
    } catch {}
  }

  close() {
    this.page.root.querySelector("#tours").hidePopover()
  }
}

Object.assign(TOOLS, {
  notes({ root, tours }, button) {
    tours.close()
    const opened = open(`${ASSETS}/notes/index.html#${tours.name}`, tours.name, "popup,width=900,height=640")
    if (!opened) toast(root, button.dataset.blocked, 8000)
  },

  // The link to the tour's beginning, where the address bar has the link to this scene.
  async copyTour({ root, tours }, button) {
    tours.close()
    const fields = [...new URLSearchParams(root.dataset.link)].filter(([name]) => ["tour", ...PREFERENCES].includes(name))
    const link = new URL(`?${new URLSearchParams([...fields, ["mode", "present"]])}`, location.href).href
    await navigator.clipboard?.writeText(link).then(() => true, () => false)
      ? toast(root, button.dataset.done)
      : prompt(button.textContent, link)
  },

  addToTour({ root, tours }) {
    const fields = new URLSearchParams(root.dataset.link)
    for (const name of ["tour", "at", "mode", ...PREFERENCES]) fields.delete(name)
    tours.keep((tours.list.value = `${tours.list.value.trimEnd()}\n?${fields}`.trimStart()))
    tours.list.scrollTop = tours.list.scrollHeight
  },

  // The menu stays open if the list has faults, so that they can be mended.
  async makeTour(page) {
    await page.ask("tour", ["make", page.tours.list.value])
    if (!page.root.querySelector("#tour-problems p")) page.tours.close()
  },
})
