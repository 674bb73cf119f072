// The browser's half of plots/pointer.py: a click, a move or a drag on a plot becomes a request.
// Bokeh's own gestures would not do: they drop a long press, and leave a finger to scroll the page.

const REACH = 16 // pixels
const SLIP = 5 // pixels that a press may move and still be a click
const DOUBLE_CLICK = 500 // ms

class Pointer {
  hovered = null
  press = null
  lastClick = null

  constructor(page) {
    this.page = page
    const on = (name, handle) => page.root.addEventListener(name, (event) => {
      const plot = this.press?.plot ?? page.plots.drawn.find(({ element }) => element === event.target)
      if (!plot || !listener(plot).actions || !event.isPrimary) return
      const { left, top } = plot.element.getBoundingClientRect()
      handle(plot, [event.clientX - left, event.clientY - top], event)
    })
    on("pointerdown", (plot, at, { button }) => (this.press = button ? null : { plot, at, id: grab(plot, at) }))
    on("pointermove", (plot, at, { buttons }) => {
      if (!buttons) this.press = null // It was let go outside the page.
      if (this.press) this.pull(at)
      else this.hover(plot, at)
    })
    on("pointerup", (plot, at, { timeStamp }) => this.release(timeStamp))
    on("pointercancel", () => (this.press = null))
    on("pointerout", (plot) => this.hover(plot, [-1, -1]))
    // A finger that lands on a mark drags it. Anywhere else it scrolls.
    page.root.addEventListener("touchstart", (event) => {
      if (this.press && this.press.id !== null) event.preventDefault()
    }, { passive: false })
  }

  pull(to) {
    const { plot, at, id } = this.press
    this.press.hasMoved ||= distance(at, to) > SLIP
    if (this.press.hasMoved) this.drag(plot, id, to)
  }

  // The second half of a double click would add or delete a second point.
  release(time) {
    const { press, lastClick } = this
    this.press = null
    if (!press || press.hasMoved) return
    this.lastClick = { ...press, time }
    const isRepeat = lastClick?.plot.model === press.plot.model
      && time - lastClick.time < DOUBLE_CLICK && distance(press.at, lastClick.at) <= SLIP
    if (!isRepeat) this.click(press.plot, press.at)
  }

  click(plot, at) {
    const { click } = listener(plot).actions
    if (click && plot.contains(...at)) this.page.ask(click, [nearest(plot, at), ...plot.toUnits(...at)])
  }

  drag(plot, id, to) {
    if (id !== null) this.page.ask(listener(plot).actions.drag, [id, ...plot.toUnits(...to)], `drag ${id}`)
  }

  hover(plot, at) {
    const [{ actions, marks }, id] = [listener(plot), nearest(plot, at)]
    plot.setCursor(id !== null ? "pointer" : !marks && plot.contains(...at) ? "crosshair" : "")
    if (!actions.hover || id === this.hovered) return
    this.hovered = id
    this.page.ask(actions.hover, [id], "hover")
  }
}

function listener({ model }) {
  const sources = model.renderers.map(({ data_source }) => data_source)
  const marks = sources.find(({ tags }) => tags.includes("listens"))?.data
  return { actions: model.tags.includes("listens") ? model.tags[1] : null, marks }
}

// The mark that a drag from here would move.
function grab(plot, at) {
  return listener(plot).actions.drag ? nearest(plot, at) : null
}

function nearest(plot, at) {
  const { marks } = listener(plot)
  if (!marks || !plot.contains(...at)) return null
  let [best, least] = [null, REACH]
  for (let i = 0; i < marks.id.length; i++) {
    const away = distance(plot.toPixels(marks.x[i], marks.y[i]), at)
    if (away < least) [best, least] = [marks.id[i], away]
  }
  return best
}

function distance([x0, y0], [x1, y1]) {
  return Math.hypot(x1 - x0, y1 - y0)
}
