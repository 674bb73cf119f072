// The browser's half of plots/encoding.py: it builds Bokeh's models, and draws each plot in its slot.

class Plots {
  models = []
  slots = {} // the place of each slot's plot among the models
  bySlot = new Map()
  updated = Promise.resolve()

  constructor(page) {
    this.page = page
    // A canvas does not repaint by itself when its font arrives.
    document.fonts.addEventListener("loadingdone", ({ fontfaces }) => {
      if (fontfaces.some(({ family }) => family === "Inter")) this.drawn.forEach((plot) => plot.repaint())
    }, { signal: page.signal })
    // Nor does a plot that got new data while it was hidden, if it comes back at the same size.
    const hidden = new WeakSet()
    this.slotSizes = new ResizeObserver((slots) => {
      for (const { target, contentRect } of slots) {
        const plot = this.bySlot.get(target.dataset.plot)
        if (!contentRect.width) hidden.add(target)
        else if (hidden.delete(target)) plot?.repaint()
        else plot?.fitSlot()
      }
    })
  }

  get drawn() {
    return [...this.bySlot.values()]
  }

  // Updates take turns, since BokehJS may not have arrived yet.
  update(plots) {
    if (!plots) return
    const { lesson, frame } = this.page.content
    this.updated = this.updated.then(async () => {
      if (plots.name !== this.name) this.clear()
      this.name = plots.name
      if (plots.kinds?.length) await loadBokeh()
      this.apply(plots)
      if (lesson === this.page.lesson) await this.mount()
    }).catch((error) => {
      toast(this.page.root, frame.failure, 8000)
      reportError(error)
    })
  }

  clear() {
    this.slotSizes.disconnect()
    this.drawn.forEach((plot) => plot.remove())
    this.bySlot.clear()
    this.models = []
  }

  // Plots that are already here are kept even if they are sent whole again, so nothing jumps.
  apply({ kinds, slots = this.slots, changes }) {
    this.slots = slots
    for (const [place, encoded] of changes) {
      const [model, properties] = [this.models[place], this.decode(encoded)]
      if (properties.data) properties.data = { ...model?.data, ...properties.data }
      if (properties.major_label_overrides) properties.major_label_overrides = new Map(properties.major_label_overrides)
      // Bokeh would read TeX in the name of a learner's column.
      if (properties.axis_label) properties.axis_label = new Bokeh.Models.PlainText({ text: properties.axis_label })
      if (model) model.setv(properties)
      else this.models[place] = new Bokeh.Models[kinds[place]](properties)
    }
  }

  decode(value) {
    if (value === null || typeof value !== "object") return value
    if (Array.isArray(value)) return value.map((item) => this.decode(item))
    if ("model" in value) return this.models[value.model]
    if ("bytes" in value) return unpack(value)
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.decode(item)]))
  }

  // A plot is built when the page first has a slot for it.
  async mount() {
    for (const slot of this.page.root.querySelectorAll("[data-plot]")) {
      const name = slot.dataset.plot
      if (!(name in this.slots)) continue
      // The first plot need not wait for the others.
      if (this.bySlot.size === 1 && !this.bySlot.has(name)) await new Promise((painted) => setTimeout(painted))
      if (!this.bySlot.has(name)) this.bySlot.set(name, await DrawnPlot.build(this.models[this.slots[name]]))
      const plot = this.bySlot.get(name)
      if (slot.firstChild === plot.element) continue
      plot.moveTo(slot)
      this.page.keys.prepare(plot)
      this.slotSizes.observe(slot)
    }
  }
}

// With a `step`, they are the differences between neighbours, which wrap round at two bytes.
function unpack({ bytes: encoded, dtype, shape, low, step }) {
  const numbers = ndarray(bytes(encoded).buffer, dtype, shape)
  let sum = 0
  return step ? Float64Array.from(numbers, (change) => low + step * (sum = (sum + change) % 2 ** 16)) : numbers
}

// Someone else's Panel page has it already.
function loadBokeh() {
  return window.Bokeh ?? window.site?.loadBokeh() ?? (loadBokeh.loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "assets/bokeh.js", onload, onerror }))
  }))
}
