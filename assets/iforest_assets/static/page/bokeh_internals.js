// All that the scripts assume of BokehJS and Panel beyond their public interface. Each assumption
// has a test in tests/browser/test_bokeh_internals.py, so look there first after an upgrade.

export const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"]
export const GLYPH_UPDATES = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"]

// A plot as the browser has drawn it. sx and sy are pixels from its corner; x and y are its own units.
export class DrawnPlot {
  constructor(view) {
    this.view = view
    this.model = view.model
    this.element = view.el
  }

  get centre() {
    const { hcenter, vcenter } = this.view.frame.bbox
    return [hcenter, vcenter]
  }

  contains(sx, sy) {
    return this.view.frame.bbox.contains(sx, sy)
  }

  toPixels(x, y) {
    return [this.view.frame.x_scale.compute(x), this.view.frame.y_scale.compute(y)]
  }

  toUnits(sx, sy) {
    return [this.view.frame.x_scale.invert(sx), this.view.frame.y_scale.invert(sy)]
  }

  setCursor(cursor) {
    this.view.canvas_view.events_el.style.cursor = cursor
  }

  // Bokeh makes each canvas a stop for the Tab key, where no key does anything.
  leaveTabOrder() {
    this.view.canvas_view.events_el.removeAttribute("tabindex")
  }

  // Bokeh keeps four more copies of each layer up to date, for states that the lab never enters.
  skipUnusedGlyphs() {
    for (const layer of this.view.renderer_views.values()) {
      for (const glyph of UNUSED_GLYPHS.map((name) => layer[name]).filter(Boolean)) {
        for (const update of GLYPH_UPDATES) glyph[update] = () => {}
      }
    }
  }

  repaint() {
    this.view.request_repaint()
  }

  // Bokeh misses a change of size that comes together with new data, and keeps its old canvas.
  fitSlot() {
    if (Math.abs(this.view.canvas_view.bbox.height - this.element.clientHeight) > 1) this.view.compute_layout()
  }

  // Resolves once new data has been taken in.
  get ready() {
    return this.view.ready
  }

  // The plot painted afresh, as an <svg> element.
  toSVG() {
    return this.view.export("svg").canvas
  }
}

// Those of one component, which may share the document with plots that are not the lab's.
export function drawnPlots(componentView) {
  return componentView.child_views.map((view) => new DrawnPlot(view))
}

// Panel is about to put new plots in place, and would paint all of them again for each.
export function paintOnce(plotModels) {
  const hold = (hold_render) => plotModels.forEach((plot) => plot.setv({ hold_render }, { sync: false }))
  hold(true)
  queueMicrotask(() => hold(false))
}

export function onConnectionLost(componentView, callback) {
  componentView.model.document.on_event("connection_lost", callback)
}

// Show a document that has no server. `send` gets its messages, and the result takes its patches.
export function showDocument(json, element, send) {
  const doc = Bokeh.require("document").Document.from_json(JSON.parse(json))
  // Only requests go back. Python has no use for the sizes that plots report.
  doc.on_change((event) => event.kind === "MessageSent" && send(JSON.stringify(doc.create_json_patch([event]))))
  const shown = Bokeh.embed.add_document_standalone(doc, element)
  return { shown, applyPatch: (patch) => doc.apply_json_patch(JSON.parse(patch)) }
}
