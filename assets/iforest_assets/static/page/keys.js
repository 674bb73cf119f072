// The keyboard: a presenter's clicker, and a cursor for the plots that a mouse can click.

const CLICKER = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 }
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }
const CURSOR_STEP = 8 // pixels: small enough to come within reach of any mark

class Keys {
  constructor(page) {
    this.page = page
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return
      const [target] = event.composedPath()
      if ((target.dataset?.plot && this.steer(target, event)) || this.click(target, event)) event.preventDefault()
    })
    page.root.addEventListener("focusin", ({ target }) => {
      if (target.dataset.plot && target.matches(":focus-visible")) this.cursor(target)
    })
  }

  // Bokeh makes each canvas a stop for the Tab key, where no key does anything.
  prepare() {
    for (const { el, model, canvas_view } of plotViews()) {
      canvas_view.events_el.removeAttribute("tabindex")
      if (el.parentNode?.dataset?.plot && model.tags.includes("listens")) {
        Object.assign(el.parentNode, { tabIndex: 0, role: "application" })
        el.parentNode.setAttribute("aria-describedby", "cursor-keys")
      }
    }
  }

  click(target, { code }) {
    const isArrow = code.startsWith("Arrow")
    if (this.page.root.dataset.mode !== "present" || !(code in CLICKER)) return false
    if (isArrow && target.matches("input, select")) return false
    this.page.ask("advance", [CLICKER[code] * (isArrow && document.dir === "rtl" ? -1 : 1)])
    return true
  }

  cursor(slot) {
    const plot = plotViews().find(({ el }) => el === slot.firstChild)
    if (!slot.querySelector(".cursor")) {
      slot.append(Object.assign(document.createElement("span"), { className: "cursor" }))
      place(slot.lastChild, plot.frame.bbox.hcenter, plot.frame.bbox.vcenter)
    }
    return [plot, slot.lastChild]
  }

  // The keys raise the same events as the mouse does.
  steer(slot, { code, shiftKey }) {
    if (!(code in MOVES) && !["Enter", "Space"].includes(code)) return false
    const [plot, cursor] = this.cursor(slot)
    const { bbox, x_scale, y_scale } = plot.frame
    const raise = (event_name) => {
      const [sx, sy] = cursor.at
      const [callback] = plot.model.js_event_callbacks[event_name] ?? []
      callback?.execute({ event_name, sx, sy, x: x_scale.invert(sx), y: y_scale.invert(sy) })
    }
    if (!(code in MOVES)) return raise("tap"), true
    if (shiftKey) raise("panstart")
    const [x, y] = MOVES[code].map((sign, i) => cursor.at[i] + sign * CURSOR_STEP)
    if (bbox.contains(x, y)) place(cursor, x, y)
    for (const name of shiftKey ? ["pan", "panend"] : ["mousemove"]) raise(name)
    return true
  }
}

function place(cursor, x, y) {
  cursor.at = [x, y]
  cursor.style.inset = `${y}px auto auto ${x}px`
}
