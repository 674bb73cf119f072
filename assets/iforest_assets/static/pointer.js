// The browser's half of controls/pointer.py. Bokeh calls it with each pointer event on a plot.

const REACH = 16 // pixels
const memory = new WeakMap()

export default function ({ plot, source, actions }, event) {
  if (!memory.has(plot)) memory.set(plot, { hovered: null, dragged: null })
  const held = memory.get(plot)
  const view = Bokeh.index.find_one(plot)
  const inside = event.event_name !== "mouseleave" && view.frame.bbox.contains(event.sx, event.sy)
  const id = inside && source ? nearest(view, source.data, event) : null
  const ask = (action, args, slot) =>
    dispatchEvent(new CustomEvent("lab-request", { detail: { action, arguments: args, slot } }))

  switch (event.event_name) {
    case "tap":
    case "doubletap":
      if (inside) ask(actions.click, [id, event.x, event.y])
      break
    case "mousemove":
    case "mouseleave":
      view.canvas_view.events_el.style.cursor = id !== null ? "pointer" : inside && !source ? "crosshair" : ""
      if (actions.hover && id !== held.hovered) ask(actions.hover, [id], "hover")
      held.hovered = id
      break
    case "panstart":
      held.dragged = id
      break
    case "pan":
      if (held.dragged !== null) ask(actions.drag, [held.dragged, event.x, event.y], `drag ${held.dragged}`)
      break
    case "panend":
      held.dragged = null
  }
}

function nearest({ frame }, { x, y, id }, { sx, sy }) {
  let [best, least] = [null, REACH]
  for (let i = 0; i < id.length; i++) {
    const distance = Math.hypot(frame.x_scale.compute(x[i]) - sx, frame.y_scale.compute(y[i]) - sy)
    if (distance < least) [best, least] = [id[i], distance]
  }
  return best
}
