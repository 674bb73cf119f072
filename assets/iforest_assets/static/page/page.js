// The browser's half of ui/page.py: it shows the server's HTML and sends back requests.
// The files of this folder are joined into one module.

const ALWAYS_ALLOWED = ["open", "visit", "dismiss", "prefer"]
const WORK = { action: "work", arguments: [], lesson: null }
const HOLDS_INPUT = "input, select, :has(input, select)" // whose values equal HTML does not vouch for
const CALM = matchMedia("(prefers-reduced-motion: reduce)")
const DRAW = { action: "draw", arguments: [], lesson: null }
const OPENING_PAUSE = 200 // ms before a lesson's long work starts, or it would hold up the first paint
// On a system with no language set, WebKit reports "C", which is not a language tag.
const LOCALE = /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(navigator.language) ? navigator.language : "en"
const DECIMAL_MARK = (1.5).toLocaleString(LOCALE, { numberingSystem: "latn" })[1]
const pages = new WeakMap()

export function render({ model, view, el }) {
  // Panel calls this again for each new set of plots, and forgets the earlier listeners.
  if (!pages.has(view)) pages.set(view, new Page(model, view))
  const page = pages.get(view)
  el.append(page.root)
  page.focused?.focus({ preventScroll: true })
  page.plots = new Map(model.get_child("plots").map((plot, i) => [model.plots[i].name, plot]))
  page.show()
  model.on("content", () => page.show())
  model.on("after_render", () => {
    paintOnce(model.plots)
    for (const plot of page.drawnPlots) {
      plot.skipUnusedGlyphs()
      page.keys.prepare(plot)
    }
  })
  model.on("remove", () => page.close())
}

class Page {
  root = document.createElement("div")
  waiting = [] // One request is out at a time, so a slow answer never builds a backlog.
  sent = 0
  closing = new AbortController()
  signal = this.closing.signal // ends what listens outside the root
  files = new Files(this)
  focus = new Focus(this.root)
  keys = new Keys(this)
  pointer = new Pointer(this)
  plots = new Map() // by lesson and slot

  constructor(model, view) {
    this.model = model
    this.view = view
    this.root.className = "lab"
    this.root.addEventListener("focusin", ({ target }) => (this.focused = target))
    this.root.addEventListener("click", (event) => this.clicked(event))
    this.root.addEventListener("input", ({ target }) => target.type === "range" ? this.set(target) : (this.typing = target))
    this.root.addEventListener("change", ({ target }) => target.type !== "range" && this.set(target))
    for (const name of ["change", "focusout"]) this.root.addEventListener(name, () => (this.typing = null))
    improveFields(this.root)
    // A canvas does not repaint by itself when its font arrives.
    document.fonts.addEventListener("loadingdone", ({ fontfaces }) => {
      if (fontfaces.some(({ family }) => family === "Inter")) this.drawnPlots.forEach((plot) => plot.repaint())
    }, { signal: this.signal })
    // Nor does a plot that got new data while it was hidden, if it comes back at the same size.
    const hidden = new WeakSet()
    this.slotSizes = new ResizeObserver((slots) => {
      for (const { target, contentRect } of slots) {
        if (!contentRect.width) hidden.add(target)
        else if (hidden.delete(target)) this.drawnPlots.find(({ element }) => target.contains(element))?.repaint()
        else this.drawnPlots.find(({ element }) => target.contains(element))?.fitSlot()
      }
    })
    this.surroundings = model.embedded ? new OtherDocument(this) : new OwnDocument(this, view)
    this.tours = new Tours(this)
  }

  close() {
    this.closing.abort()
    clearTimeout(this.ticking)
  }

  get drawnPlots() {
    return drawnPlots(this.view)
  }

  get busy() {
    return this.sent > this.model.content.answered
  }

  clicked(event) {
    const tool = event.target.closest("[data-tool]")
    if (tool) return TOOLS[tool.dataset.tool](this, tool)
    const control = event.target.closest("[data-action]")
    if (!control && event.target.closest("[data-asking] .answer")) return this.ask("predict", [""])
    if (!control || (control.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return
    if (control.type !== "checkbox") event.preventDefault()
    if (control.ariaDisabled === "true") return
    if (control.closest(".tries")) this.surroundings.scrollToTop("auto")
    const local = control.closest(".explain") && control.dataset.action === "download" ? [DECIMAL_MARK] : []
    const text = control.dataset.text ? [this.root.querySelector(`#${control.dataset.text}`).value] : []
    control.closest("[popover]")?.hidePopover()
    this.ask(control.dataset.action, [...JSON.parse(control.dataset.arguments ?? "[]"), ...local, ...text])
  }

  set({ dataset, value }) {
    if (dataset.change) this.ask(dataset.change, [...JSON.parse(dataset.arguments), value])
    if (!dataset.set) return
    if (dataset.stops) value = JSON.parse(dataset.stops)[value]
    this.ask("set", [dataset.set, String(value)], dataset.set)
  }

  // A request replaces the last one waiting if they share a slot, as a slider's positions do.
  ask(action, args, slot = null) {
    const lesson = ALWAYS_ALLOWED.includes(action) || this.tours.takes(action) ? null : this.lesson
    if (slot && this.waiting.at(-1)?.slot === slot) this.waiting.pop()
    return new Promise((answered) => {
      this.waiting.push({ action, arguments: args, lesson, slot, answered })
      this.sendNext()
    })
  }

  sendNext() {
    const { working, answered } = this.model.content
    if (!this.busy) {
      this.sent = answered // An embedded page may be shown again, after it has been used.
      this.out?.answered?.()
      this.out = this.waiting.shift() ?? (working && !this.pause ? WORK : null)
      if (this.out) this.model.send_msg({ ...this.out, answered: null, number: ++this.sent })
      else if (this.pause) setTimeout(() => ((this.pause = 0), this.sendNext()), this.pause)
    }
    this.root.ariaBusy = this.waiting.length > 0 || (this.busy && this.out !== WORK)
    this.root.dataset.working = working
  }

  show() {
    const { html, frame, lesson, link, entry, tick, drawn, failed, keepsake } = this.model.content
    if (!drawn && !this.busy) {
      this.waiting.unshift(DRAW)
      this.sendNext()
    }
    this.setPreferences(frame)
    // While the learner is ahead of the server, an answer must not pull their thumb back.
    const ahead = this.waiting.some(({ action }) => action === "set")
    if (lesson !== this.lesson) {
      this.slotSizes.disconnect()
      this.root.replaceChildren()
    }
    this.focus.keepThrough(() => Idiomorph.morph(this.root, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed: (node, fresh) => {
          if (node.dataset?.plot) node.ariaLabel = fresh.ariaLabel
          if (node === this.typing || node.matches?.("[data-plot], [data-kept]")) return false
          return !node.isEqualNode(fresh) || Boolean(node.matches?.(HOLDS_INPUT))
        },
        beforeAttributeUpdated: (name, node) =>
          name !== "open" && !(ahead && ["value", "checked", "selected"].includes(name))
          && !(name === "tabindex" && node === this.focus.standIn),
      },
    }))
    const heading = this.root.querySelector("h1")
    this.surroundings.setAddress(link, entry, heading.dataset.title)
    this.root.dataset.link = link
    this.files.receive(this.model.content)
    if (this.lesson && lesson !== this.lesson) {
      heading.focus({ preventScroll: true })
      this.surroundings.scrollToTop("instant")
      this.pause = OPENING_PAUSE
    }
    this.lesson = lesson
    this.mount()
    this.files.send()
    this.surroundings.keeper?.update(keepsake)
    showProgress(this.root, lesson)
    this.tours.update()
    watchRoom(this)
    if (drawn && !failed) this.surroundings.answers?.recall()
    if (failed) toast(this.root, frame.failure, 8000)

    if (tick === null || tick !== this.tick) this.ticking = clearTimeout(this.ticking)
    this.tick = tick
    if (tick !== null) {
      this.ticking ??= setTimeout(() => {
        this.ticking = undefined
        this.ask("tick", [], "tick")
      }, CALM.matches ? Math.max(tick, 500) : tick)
    }
    this.sendNext()
  }

  setPreferences(frame) {
    if (JSON.stringify(frame) === this.frame) return
    this.frame = JSON.stringify(frame)
    this.root.dataset.mode = frame.mode
    this.surroundings.setPreferences(frame)
  }

  // New plots arrive just before or just after the content that has slots for them.
  mount() {
    for (const slot of this.root.querySelectorAll("[data-plot]")) {
      const plot = this.plots.get(`${this.lesson}/${slot.dataset.plot}`)
      if (!plot || slot.firstChild === plot) continue
      slot.replaceChildren(plot)
      this.slotSizes.observe(slot)
    }
  }
}
