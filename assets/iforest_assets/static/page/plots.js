// The page's dealings with Bokeh's views.

const LOOK_STEPS = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"]

function plotViews() {
  return [...Bokeh.index.all_views()].filter((view) => view.canvas_view)
}

// Panel is about to put new plots in place, and would paint all of them again for each.
function paintOnce(plots) {
  const hold = (hold_render) => plots.forEach((plot) => plot.setv({ hold_render }, { sync: false }))
  hold(true)
  queueMicrotask(() => hold(false))
}

// Before each stroke and label Bokeh looks for CSS variables of its own, which the lab never sets.
// That costs each click several milliseconds.
function skipStyleLookups() {
  try {
    Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""
  } catch {
    // This is private to Bokeh. If a release moves it, the lab is only slower.
  }
}

// Bokeh keeps four more looks of each layer up to date, for states that the lab never enters.
function skipUnusedLooks() {
  for (const layer of Bokeh.index.all_views()) {
    for (const look of ["decimated", "selection", "nonselection", "muted"]) {
      const glyph = layer[`${look}_glyph`]
      for (const step of glyph ? LOOK_STEPS : []) glyph[step] = () => {}
    }
  }
}

// A canvas does not repaint by itself when its font arrives.
function repaintFor({ fontfaces }) {
  if (fontfaces.some(({ family }) => family === "Inter")) plotViews().forEach((plot) => plot.request_repaint())
}
