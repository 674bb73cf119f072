// The browser's half of ui/shell.py: it shows Python's answers and sends back requests.
// The files of this folder are joined into one script.

const ALWAYS_ALLOWED = ["open", "visit", "dismiss", "prefer"]
const UNASKED = ["tick", "point_at", "recall_answers", "bring_back"] // sent without a press
const WORK = { action: "work", arguments: [], lesson: null }
const HOLDS_INPUT = "input, select, :has(input, select)" // whose values equal HTML does not vouch for
const CALM = matchMedia("(prefers-reduced-motion: reduce)")
const OPENING_PAUSE = 200 // ms before a lesson's long work starts, or it would hold up the first paint
// On a system with no language set, WebKit reports "C", which is not a language tag.
const LOCALE = /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(navigator.language) ? navigator.language : "en"
const DECIMAL_MARK = (1.5).toLocaleString(LOCALE, { numberingSystem: "latn" })[1]

class Page {
  root = document.createElement("div")
  content = {} // all that Python has said, but for the plots
  send = null // until Python is ready
  out = null // One request is out at a time, so a slow answer never builds a backlog.
  waiting = []
  closing = new AbortController()
  signal = this.closing.signal // ends what listens outside the root
  files = new Files(this)
  focus = new Focus(this.root)
  keys = new Keys(this)
  pointer = new Pointer(this)
  plots = new Plots(this)

  // Given the @font-face rules, it is part of someone else's document.
  constructor(fonts = null) {
    this.root.className = "lab"
    this.root.addEventListener("click", (event) => this.clicked(event))
    this.root.addEventListener("input", ({ target }) => target.type === "range" ? this.set(target) : (this.typing = target))
    this.root.addEventListener("change", ({ target }) => target.type !== "range" && this.set(target))
    for (const name of ["change", "focusout"]) this.root.addEventListener(name, () => (this.typing = null))
    improveFields(this.root)
    this.isEmbedded = fonts !== null
    this.surroundings = this.isEmbedded ? new OtherDocument(this, fonts) : new OwnDocument(this)
    this.tours = new Tours(this)
  }

  // Python is ready. What has been pressed meanwhile is now carried out.
  connect(send) {
    this.send = send
    this.root.toggleAttribute("data-connected", true)
    this.sendNext()
  }

  close() {
    this.closing.abort()
    this.plots.clear()
    clearTimeout(this.ticking)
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
    control.toggleAttribute("data-pending", true)
    this.ask(control.dataset.action, [...JSON.parse(control.dataset.arguments ?? "[]"), ...local, ...text])
      .then(() => control.removeAttribute("data-pending"))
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
    const { working } = this.content
    if (!this.send && !this.out) this.whileStarting()
    if (this.send && !this.out) {
      this.out = this.waiting.shift() ?? (working && !this.pause ? WORK : null)
      if (this.out) this.send({ action: this.out.action, arguments: this.out.arguments, lesson: this.out.lesson })
      else if (this.pause) setTimeout(() => ((this.pause = 0), this.sendNext()), this.pause)
    }
    this.root.ariaBusy = this.waiting.length > 0 || ![null, WORK].includes(this.out)
    this.root.dataset.working = working
  }

  // The static site puts something else here, since it has some answers ready.
  whileStarting() {
    if (this.waiting.some(({ action }) => !UNASKED.includes(action))) toast(this.root, this.content.frame.starting)
  }

  // An answer has only the fields that have changed: see ui/answers.py.
  receive({ plots, download = [], ...changed }) {
    if (changed.html) changed.html = withPieces(changed.html, this.content.html)
    this.content = { ...this.content, ...changed }
    this.show()
    this.plots.update(plots)
    this.files.receive(download)
    this.out?.answered?.()
    this.out = null
    this.sendNext()
  }

  // While this runs, requests only join the queue.
  show() {
    const { html, frame, lesson, link, entry, tick, failed, keepsake } = this.content
    this.out ??= WORK
    this.setPreferences(frame)
    // While the learner is ahead of the server, an answer must not pull their thumb back.
    const ahead = this.waiting.some(({ action }) => action === "set")
    if (lesson !== this.lesson) this.root.replaceChildren()
    this.focus.keepThrough(() => Idiomorph.morph(this.root, html, {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed: (node, fresh) => {
          if (node.dataset?.plot) node.ariaLabel = fresh.ariaLabel
          if (node === this.typing || node.matches?.("[data-plot], [data-kept]")) return false
          return !node.isEqualNode(fresh) || Boolean(node.matches?.(HOLDS_INPUT))
        },
        beforeAttributeUpdated: (name, node) =>
          !["open", "data-pending"].includes(name) && !(ahead && ["value", "checked", "selected"].includes(name))
          && !(name === "tabindex" && node === this.focus.standIn),
      },
    }))
    const heading = this.root.querySelector("h1")
    this.surroundings.setAddress(link, entry, heading.dataset.title)
    this.root.dataset.link = link
    if (this.lesson && lesson !== this.lesson) {
      heading.focus({ preventScroll: true })
      this.surroundings.scrollToTop("instant")
      this.pause = OPENING_PAUSE
    }
    this.lesson = lesson
    this.files.send()
    this.surroundings.keeper?.update(keepsake)
    showProgress(this.root, lesson)
    this.tours.update()
    watchRoom(this)
    if (!failed) this.surroundings.answers?.recall()
    if (failed) toast(this.root, frame.failure, 8000)

    if (tick === null || tick !== this.tick) this.ticking = clearTimeout(this.ticking)
    this.tick = tick
    if (tick !== null) {
      this.ticking ??= setTimeout(() => {
        this.ticking = undefined
        this.ask("tick", [], "tick")
      }, CALM.matches ? Math.max(tick, 500) : tick)
    }
  }

  setPreferences(frame) {
    if (JSON.stringify(frame) === this.frame) return
    this.frame = JSON.stringify(frame)
    this.root.dataset.mode = frame.mode
    this.surroundings.setPreferences(frame)
  }
}

// Each change is a piece, or the start and stop of a run of the earlier pieces.
function withPieces(changes, before = "") {
  const pieces = before.split("</div>")
  return changes.flatMap((change) => (Array.isArray(change) ? pieces.slice(...change) : change)).join("</div>")
}
