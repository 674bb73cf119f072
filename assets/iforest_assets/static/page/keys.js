// The keyboard: a presenter's clicker, and a cursor for the plots that a mouse can click.

const CLICKER = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 }
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }
const CURSOR_STEP = 8 // pixels: small enough to come within reach of any mark

class Keys {
  constructor(page) {
    this.page = page
    page.root.addEventListener("keydown", (event) => {
      if (event.target.dataset.plot && isPlain(event) && this.steer(event.target, event)) event.preventDefault()
    })
    page.root.addEventListener("focusin", ({ target }) => {
      if (target.dataset.plot && target.matches(":focus-visible")) this.cursor(target)
    })
  }

  // Let the Tab key stop at each plot that can be clicked.
  prepare(plot) {
    plot.leaveTabOrder()
    const slot = plot.element.parentNode
    if (slot?.dataset?.plot && plot.model.tags.includes("listens")) {
      Object.assign(slot, { tabIndex: 0, role: "application" })
      slot.setAttribute("aria-describedby", "cursor-keys")
    }
  }

  clicker(event) {
    const { code } = event
    const isArrow = code.startsWith("Arrow")
    if (this.page.root.dataset.mode !== "present" || !(code in CLICKER) || !isPlain(event)) return
    if (event.defaultPrevented || (isArrow && event.composedPath()[0].matches("input, select"))) return
    event.preventDefault()
    this.page.ask("advance", [CLICKER[code] * (isArrow && document.dir === "rtl" ? -1 : 1)])
  }

  cursor(slot) {
    const plot = this.page.plots.drawn.find(({ element }) => element === slot.firstChild)
    if (!slot.querySelector(".cursor")) {
      slot.append(Object.assign(document.createElement("span"), { className: "cursor" }))
      place(slot.lastChild, ...plot.centre)
    }
    return [plot, slot.lastChild]
  }

  // The keys do what the mouse does.
  steer(slot, { code, shiftKey }) {
    if (!(code in MOVES) && !["Enter", "Space"].includes(code)) return false
    const [plot, cursor] = this.cursor(slot)
    const { pointer } = this.page
    if (!(code in MOVES)) return pointer.click(plot, cursor.at), true
    const held = grab(plot, cursor.at)
    const [x, y] = MOVES[code].map((sign, i) => cursor.at[i] + sign * CURSOR_STEP)
    if (plot.contains(x, y)) place(cursor, x, y)
    if (shiftKey) pointer.drag(plot, held, cursor.at)
    else pointer.hover(plot, cursor.at)
    return true
  }
}

function isPlain({ ctrlKey, metaKey, altKey }) {
  return !(ctrlKey || metaKey || altKey)
}

function place(cursor, x, y) {
  cursor.at = [x, y]
  cursor.style.inset = `${y}px auto auto ${x}px`
}
