// The browser's half of plots/pointer.py: a click, a move or a drag on a plot becomes a request.

const REACH = 16 // pixels

class Pointer {
  hovered = null
  dragged = null

  constructor(page) {
    this.page = page
    addEventListener("lab-pointer", ({ detail }) => {
      const plot = page.drawnPlots.find(({ model }) => model === detail.plot)
      if (plot) this.moved(plot, detail)
    }, { signal: page.signal })
  }

  moved(plot, { source, actions, event }) {
    const inside = event.event_name !== "mouseleave" && plot.contains(event.sx, event.sy)
    const id = inside && source ? nearest(plot, source.data, event) : null
    switch (event.event_name) {
      case "tap":
      case "doubletap":
        if (inside) this.page.ask(actions.click, [id, event.x, event.y])
        break
      case "mousemove":
      case "mouseleave":
        plot.setCursor(id !== null ? "pointer" : inside && !source ? "crosshair" : "")
        if (!actions.hover || id === this.hovered) break
        this.hovered = id
        this.page.ask(actions.hover, [id], "hover")
        break
      case "panstart":
        this.dragged = id
        break
      case "pan":
        if (this.dragged !== null) this.page.ask(actions.drag, [this.dragged, event.x, event.y], `drag ${this.dragged}`)
        break
      case "panend":
        this.dragged = null
    }
  }
}

function nearest(plot, { x, y, id }, { sx, sy }) {
  let [best, least] = [null, REACH]
  for (let i = 0; i < id.length; i++) {
    const [markX, markY] = plot.toPixels(x[i], y[i])
    const distance = Math.hypot(markX - sx, markY - sy)
    if (distance < least) [best, least] = [id[i], distance]
  }
  return best
}
