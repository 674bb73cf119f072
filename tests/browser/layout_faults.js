// What is wrong with the layout of a lesson's first screen, as a list of short descriptions.
(lab) => {
  const SLACK = 3, LEAST_CONTROL = 14, LEAST_SLIDER = 56, LEAST_TICK_GAP = 11, LEAST_FRAME = { width: 80, height: 40 } // pixels
  const screen = lab.querySelector(".screen"), faults = []
  const box = (part) => part.getBoundingClientRect()
  const isShown = (part) => part.checkVisibility({ visibilityProperty: true }) && !part.closest(".unseen")
  const shown = (selector) => [...screen.querySelectorAll(selector)].filter(isShown)
  const name = (part) => `${part.className || part.localName} "${(part.ariaLabel ?? part.textContent).trim().replace(/\s+/g, " ").slice(0, 24)}"`

  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways")
  if (innerWidth > 1000) {
    const hidden = Math.max(box(screen).bottom - 12, ...shown(".status p").map((p) => box(p).bottom)) + scrollY - innerHeight
    if (hidden > 0) faults.push(`the window cuts off ${Math.round(hidden)} px`)
  }

  for (const control of shown("button, input, select")) {
    const least = control.type === "range" ? LEAST_SLIDER : LEAST_CONTROL
    if (box(control).width < least) faults.push(`${name(control)} is ${Math.round(box(control).width)} px wide`)
  }

  const holders = [screen, ...lab.querySelectorAll("nav"), ...shown(".card, .stack, .toolbar, .segments, .field, button")]
  for (const part of holders) {
    const over = Math.max(part.scrollHeight - part.clientHeight, part.scrollWidth - part.clientWidth)
    if (over > SLACK + 1) faults.push(`${name(part)} overflows by ${over} px`)
  }

  const views = [...(window.Bokeh?.index.all_views() ?? [])]
  for (const slot of shown("[data-plot]")) {
    const view = views.find(({ el }) => el === slot.firstElementChild)
    const { width, height } = view.frame.bbox
    if (width < LEAST_FRAME.width || height < LEAST_FRAME.height) faults.push(`plot ${slot.dataset.plot} is drawn in ${width} × ${height} px`)
    for (const axis of view.axis_views.filter(({ dimension, model }) => dimension === 1 && model.visible && model.major_label_text_color)) {
      const heights = axis.tick_coords.major[1].map((y) => view.frame.y_scale.compute(y))
      if (heights.some((y, i) => i && Math.abs(y - heights[i - 1]) < LEAST_TICK_GAP)) faults.push(`the ticks of plot ${slot.dataset.plot} overprint`)
    }
  }

  // Each line of text, and each plot, must have its place to itself. What scrolls, or floats on purpose, is left out.
  const places = shown("[data-plot]").map((slot) => [slot, box(slot)])
  const walker = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT), range = new Range()
  const apart = `math, select, svg, .scroll, .scrolls, .floating, .download, .board, .about, .steps i${innerWidth > 1000 ? "" : ", .status, .onward, [data-pinned]"}`
  while (walker.nextNode()) {
    const text = walker.currentNode, part = text.parentElement
    if (!text.data.trim() || !isShown(part) || part.closest(apart) || box(part).width <= 1) continue
    range.selectNode(text)
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters, above all in Arabic.
      places.push([part, new DOMRect(line.x, line.y + line.height / 4, line.width, line.height / 2)])
    }
  }
  const overlap = (a, b) => Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top))
  places.forEach(([part, place], i) => {
    const under = places.slice(0, i).find(([other, its]) => other !== part && overlap(place, its) > SLACK)
    if (under) faults.push(`${name(part)} overprints ${name(under[0])}`)
  })
  return [...new Set(faults)]
}
